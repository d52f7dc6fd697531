"""Lets `cargo tune optimize` ask Optuna for values, and tell it their score.

Each line of input is a JSON message, and gets one answer: `{"Ok": ...}`, or `{"Err": "..."}` before the end.
The first names the storage, and the second the study. `optuna.rs` is the other side.
"""

from __future__ import annotations

import json
import signal
import sys
import time
import warnings
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import optuna

# In seconds. The trials of a machine that has gone fail after two heartbeats.
HEARTBEAT = 30
# How often a worker tries to join, half a second apart, while another makes the tables or the study.
ATTEMPTS = 20
# The packages to install for the modules that SQLAlchemy may ask for.
PACKAGES = {"psycopg2": "psycopg2-binary", "psycopg": "psycopg[binary]", "MySQLdb": "mysqlclient"}


def receive() -> dict[str, Any]:
    line = sys.stdin.buffer.readline()
    if not line:
        raise EOFError
    message: dict[str, Any] = json.loads(line)
    return message


def answer(result: object) -> None:
    print(json.dumps({"Ok": result}), flush=True)


def open_storage(url: str) -> optuna.storages.RDBStorage:
    import optuna
    import sqlalchemy

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    # This finds a missing driver, a bad URL or a wrong password at once, and in the database's own words.
    sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).connect().close()
    options = {"pool_pre_ping": True}
    for _ in range(ATTEMPTS):
        try:
            return optuna.storages.RDBStorage(url, engine_kwargs=options, heartbeat_interval=HEARTBEAT)
        except Exception:
            time.sleep(0.5)
    return optuna.storages.RDBStorage(url, engine_kwargs=options, heartbeat_interval=HEARTBEAT)


def join(storage: optuna.storages.RDBStorage, request: dict[str, Any]) -> optuna.Study:
    """Only the worker that makes the study leaves its terms there, so two can never overwrite each other's."""
    import optuna

    name = request["study"]
    sampler = optuna.samplers.TPESampler(multivariate=True, constant_liar=True)
    try:
        direction: Literal["maximize", "minimize"] = "maximize" if request["maximize"] else "minimize"
        study = optuna.create_study(storage=storage, sampler=sampler, study_name=name, direction=direction)
        study.enqueue_trial({value["name"]: start_of(value) for value in request["values"]})
        study.set_user_attr("tune", request["terms"])
    except optuna.exceptions.DuplicatedStudyError:
        pass
    for _ in range(ATTEMPTS):
        study = optuna.load_study(storage=storage, sampler=sampler, study_name=name)
        if "tune" in study.user_attrs:
            # The one above may have been loaded before it had a direction.
            return optuna.load_study(storage=storage, sampler=sampler, study_name=name)
        time.sleep(0.5)
    raise RuntimeError(f"the study `{name}` was not made by tune; name another `--study`")


def start_of(value: dict[str, Any]) -> object:
    """The baseline's value, or the nearest that the search may try."""
    if "choices" in value:
        return value["start"] if value["start"] in value["choices"] else value["choices"][0]
    number = min(max(float(value["start"]), value["min"]), value["max"])
    return int(number) if value["whole"] else number


def suggest(trial: optuna.Trial, value: dict[str, Any]) -> object:
    if "choices" in value:
        return trial.suggest_categorical(value["name"], value["choices"])
    if value["whole"]:
        return trial.suggest_int(value["name"], int(value["min"]), int(value["max"]), log=value["log"])
    return trial.suggest_float(value["name"], value["min"], value["max"], log=value["log"])


def serve() -> None:
    storage = open_storage(receive()["url"])
    answer(None)
    import optuna

    request = receive()
    study, values = join(storage, request), request["values"]
    answer(study.user_attrs["tune"])

    def objective(trial: optuna.Trial) -> float:
        answer([suggest(trial, value) for value in values])
        outcome = receive()
        if "failure" in outcome:
            trial.set_user_attr("failure", outcome["failure"])
            # The sampler takes a pruned trial for the worst, and would pass over a failed one.
            raise optuna.TrialPruned
        return float(outcome["score"])

    while True:
        message = receive()
        if "best" in message:
            scored = study.get_trials(deepcopy=False, states=[optuna.trial.TrialState.COMPLETE])
            best = sorted(scored, key=lambda trial: trial.value or 0.0, reverse=request["maximize"])
            answer([[trial.params[value["name"]] for value in values] for trial in best[: message["best"]]])
        else:
            # Only `optimize` keeps up the heartbeat, and fails the trial if our input ends.
            study.optimize(objective, n_trials=1)
            answer(None)


def explain(error: Exception) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name:
        package = PACKAGES.get(error.name, error.name)
        return f'`--optuna` needs the Python package {package}; run: {sys.executable} -m pip install "{package}"'
    return f"Optuna: {error}"


def main() -> None:
    # The command line decides what Ctrl-C means, and then ends our input.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore")
    # `python -c` looks in the user's project first, where a file may be called `optuna.py`.
    sys.path[:] = [folder for folder in sys.path if folder]
    try:
        serve()
    except (EOFError, BrokenPipeError):
        pass
    except Exception as error:
        print(json.dumps({"Err": explain(error)}), flush=True)


if __name__ == "__main__":
    main()
