// Its main thread ends first. The arguments say which thread loads the file, and name it.
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tune.h"

typedef struct { int speed; } Bat;

static const tune_field fields[] = { TUNE_FIELD(Bat, speed, TUNE_INT) };
static Bat bat;

static void *load(void *path) {
    if (!TUNE_LOAD((const char *)path, fields, &bat)) abort();
    return NULL;
}

// It blocks all signals, and must still not be taken for one of tune's threads.
static void *play(void *nothing) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    char line[16];
    while (fgets(line, sizeof line, stdin)) {
        tune_frame();
        printf("%d\n", bat.speed);
        fflush(stdout);
    }
    return nothing;
}

static void at_end(void) {
    tune_sync();
    fputs("the exit handler has run\n", stderr);
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    pthread_t thread;
    if (!strcmp(arguments[1], "main")) {
        load(arguments[2]);
    } else {
        pthread_create(&thread, NULL, load, arguments[2]);
        pthread_join(thread, NULL);
    }
    atexit(at_end);
    pthread_create(&thread, NULL, play, NULL);
    pthread_exit(NULL);
}
