import "./Share.css";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Sharing } from "../api/types";
import { command } from "../state/commands";
import { counted } from "../state/notice";
import { share } from "../state/session";
import { Button } from "../widgets/Button";
import { Menu } from "../widgets/Menu";
import { Option } from "../widgets/Option";
import { QrCode } from "./QrCode";

/** Starts and ends a sharing, and shows who has joined. */
export function Share(): VNode {
  const state = share.value;
  const [offered, setOffered] = useState<string[]>([]);
  const findAddresses = (): void => {
    if (!state) return;
    // With none on offer, the field still takes one.
    call<{ addresses: string[] }>("share/addresses")
      .then(({ addresses }) => setOffered(addresses))
      .catch(() => undefined);
  };
  const present = state?.on ? state.guests.filter((guest) => guest.connected).length : undefined;
  return (
    <Menu
      icon="phone"
      label={present === undefined ? "Share" : `Shared with ${counted(present, "guest")}`}
      caption={present !== undefined && <span class="count shared">{present}</span>}
      class="share"
      onOpen={findAddresses}
    >
      <h2>Tune from a phone</h2>
      {!state && (
        <p class="muted">
          To share this panel, start the program with <code>cargo tune run</code>.
        </p>
      )}
      {state && (state.on ? <Invitation {...state} /> : <Start offered={offered} />)}
    </Menu>
  );
}

function Start({ offered }: { offered: readonly string[] }): VNode {
  const [chosen, setChosen] = useState<string | null>(null);
  const address = chosen ?? offered[0] ?? "";
  const start = (event: Event): void => {
    event.preventDefault();
    void command("share", { on: true, address: address || undefined });
  };
  return (
    <>
      <p class="muted">
        A guest on your network can tune values, and cannot read code, apply or build. The traffic
        is not encrypted.
      </p>
      <form class="bar" onSubmit={start}>
        <input
          class="field"
          aria-label="Address of this machine"
          placeholder="Address of this machine"
          value={address}
          onInput={(event) => setChosen(event.currentTarget.value)}
        />
        <Button type="submit" look="primary">
          Start sharing
        </Button>
      </form>
      {offered
        .filter((other) => other !== address)
        .map((other) => (
          <Button key={other} look="filled" onClick={() => setChosen(other)}>
            Use {other}
          </Button>
        ))}
    </>
  );
}

function Invitation({ address, code, guests, text, strings }: Sharing): VNode {
  return (
    <>
      <QrCode rows={code} />
      <code class="address">{address}</code>
      <p class="muted">Whoever has this address can tune. The traffic is not encrypted.</p>
      <Option on={text} onChange={(on) => command("share/allow", { on })}>
        Guests may change game text
      </Option>
      <p class="muted">
        They see {counted(strings.length, "other string")}. To open one to them, click its name and
        press Guests.
      </p>
      <h2>Guests</h2>
      {guests.length === 0 && <p class="muted">Nobody has joined yet.</p>}
      <ul>
        {guests.map(({ address, device, connected }) => (
          <li key={`${address} ${device}`} class={connected ? "" : "muted"}>
            {device} at {address}
            {!connected && ", away"}
          </li>
        ))}
      </ul>
      <Button look="filled" onClick={() => command("share", { on: false })}>
        End sharing
      </Button>
    </>
  );
}
