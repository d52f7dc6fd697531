// Answers each line of input. `game.cpp` is the same program in C++.
#include <stdio.h>
#include <string.h>

#include "tune.h"

typedef struct { float x; int8_t turn; } Point;
typedef struct {
    double speed;
    bool flies;
    uint8_t lives;
    int64_t score;
    char tag[4];
    const char *name;
    uint16_t drops[3];
    Point home, path[2];
} Enemy;

static const tune_field point[] = { TUNE_FIELD(Point, x, TUNE_FLOAT), TUNE_FIELD(Point, turn, TUNE_INT) };
static const tune_field fields[] = {
    TUNE_FIELD(Enemy, speed, TUNE_FLOAT),      TUNE_FIELD(Enemy, flies, TUNE_BOOL),
    TUNE_FIELD(Enemy, lives, TUNE_UINT),       TUNE_FIELD(Enemy, score, TUNE_INT),
    TUNE_FIELD(Enemy, tag, TUNE_CHARS),        TUNE_FIELD(Enemy, name, TUNE_STRING),
    TUNE_ARRAY_FIELD(Enemy, drops, TUNE_UINT), TUNE_STRUCT_FIELD(Enemy, home, point),
    TUNE_STRUCT_ARRAY_FIELD(Enemy, path, point),
};

static void show(const Enemy *it) {
    printf("%g %d %d %lld %s %s %d,%d,%d %g %d", it->speed, it->flies, it->lives, (long long)it->score, it->tag,
           it->name, it->drops[0], it->drops[1], it->drops[2], (double)it->home.x, it->path[1].turn);
}

static void misuse(void) {
    static const tune_field circle[] = { { "self", 0, sizeof(Point), TUNE_STRUCT, circle, 1, NULL, NULL } };
    const tune_field bad[][2] = {
        { point[0], point[0] },
        { point[0], { "over", 3, 1, TUNE_INT, NULL, 0, NULL, NULL } },
        { point[0], { "far", SIZE_MAX, 2, TUNE_INT, NULL, 0, NULL, NULL } },
        { point[0], TUNE_FIELD(Point, turn, TUNE_FLOAT) },
        { point[0], TUNE_FIELD(Point, turn, 0) },
        { point[0], TUNE_FIELD(Point, turn, TUNE_ARRAY) },
        { point[0], { NULL, 4, 1, TUNE_INT, NULL, 0, NULL, NULL } },
    };
    Point it = { 0, 0 };
    for (size_t index = 0; index < TUNE_COUNT_(bad); index++) {
        if (!TUNE_LOAD("bat.json", bad[index], &it)) printf("%s|", tune_error());
    }
    if (!TUNE_LOAD("bat.json", circle, &it)) printf("%s|", tune_error());
    if (!TUNE_LOAD(NULL, point, &it)) printf("%s|", tune_error());
    if (!tune_load("bat.json", NULL, 2, &it, sizeof it)) printf("%s|", tune_error());
    if (!tune_load("bat.json", point, 2, NULL, sizeof it)) printf("%s|", tune_error());
    if (!tune_watch_file(NULL) && !tune_was_reloaded(NULL)) tune_release(12345);
}

int main(void) {
    const Enemy first = { 1, false, 3, 0, "a", "nobody", { 7, 8, 9 }, { 0, 0 }, { { 0, 0 }, { 0, 5 } } };
    Enemy goblin = first, bat = first, other = first;
    tune_handle goblin_handle = TUNE_LOAD("assets/goblin.json", fields, &goblin);
    tune_handle bat_handle = TUNE_LOAD("assets/bat.json", fields, &bat);
    tune_watch_file("assets/hero.png");
    char line[256];
    while (goblin_handle && fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = 0;
        if (!strcmp(line, "misuse")) {
            misuse();
        } else if (!strcmp(line, "release")) {
            tune_release(bat_handle);
            tune_release(bat_handle);
        } else if (!strcmp(line, "hurt")) {
            goblin.lives--;
        } else if (!strncmp(line, "load ", 5)) {
            tune_handle handle = TUNE_LOAD(line + 5, fields, &other);
            printf("%s|", handle ? "loaded" : tune_error());
            tune_release(handle);
            show(&other);
        } else if (!strcmp(line, "sync")) {
            tune_sync();
            for (size_t index = 0; tune_reloaded_file(index); index++) printf("%s ", tune_reloaded_file(index));
            printf("%d", tune_was_reloaded("assets/goblin.json"));
        } else {
            if (strcmp(line, "peek")) tune_frame();
            show(&goblin);
            printf(" | %g", bat.speed);
        }
        printf("\n");
        fflush(stdout);
    }
    tune_release(goblin_handle);
    return 0;
}
