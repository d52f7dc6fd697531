// Answers each line of input. `game.c` is the same program in C.
#include <iostream>

#include "tune.hpp"

enum class Turn : std::int8_t {};
struct Point {
    float x = 0;
    Turn turn{};
};
struct Creature {
    virtual ~Creature() = default;
    double speed = 1;
};
struct Enemy : Creature {
    bool flies = false;
    std::uint8_t lives = 3;
    long long score = 0;
    char tag[4] = "a";
    std::string name = "nobody";
    std::array<std::uint16_t, 3> drops{7, 8, 9};
    Point home, path[2] = {{}, {0, Turn{5}}};
};

static const tune::fields<Point> point = {tune::field("x", &Point::x), tune::field("turn", &Point::turn)};
static const tune::fields<Enemy> fields = {
    tune::field("speed", &Enemy::speed), tune::field("flies", &Enemy::flies),      tune::field("lives", &Enemy::lives),
    tune::field("score", &Enemy::score), tune::field("tag", &Enemy::tag),          tune::field("name", &Enemy::name),
    tune::field("drops", &Enemy::drops), tune::field("home", &Enemy::home, point), tune::field("path", &Enemy::path, point),
};

static void show(const Enemy &it) {
    std::cout << it.speed << ' ' << it.flies << ' ' << +it.lives << ' ' << it.score << ' ' << it.tag << ' ' << it.name << ' '
              << it.drops[0] << ',' << it.drops[1] << ',' << it.drops[2] << ' ' << it.home.x << ' ' << int(it.path[1].turn);
}

int main() {
    Enemy goblin, bat, other;
    const tune::handle goblin_handle = tune::load("assets/goblin.json", fields, goblin);
    tune::handle bat_handle = tune::load("assets/bat.json", fields, bat);
    {
        // The sanitizer would catch a later write to it.
        const auto gone = std::make_unique<Enemy>();
        const tune::handle handle = tune::load("assets/goblin.json", fields, *gone);
    }
    tune::watch_file("assets/hero.png");
    for (std::string line; goblin_handle && std::getline(std::cin, line); std::cout << std::endl) {
        if (line == "release") {
            bat_handle = {};
        } else if (line == "hurt") {
            goblin.lives--;
        } else if (line.rfind("load ", 0) == 0) {
            std::cout << (tune::load(line.substr(5), fields, other) ? "loaded" : tune::error()) << '|';
            show(other);
        } else if (line == "sync") {
            tune::sync();
            for (const std::string &path : tune::reloaded_files()) std::cout << path << ' ';
            std::cout << tune::was_reloaded("assets/goblin.json");
        } else {
            if (line != "peek") tune::frame();
            show(goblin);
            std::cout << " | " << bat.speed;
        }
    }
}
