/* `dynemb fit`, with or without checkpoints. */
#include "cli.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t caught_signal;
static timer_t second_interrupt;

/* Ctrl-C must stop within a second. If the epoch or the save takes longer, a timer sends it again,
 * and the previous checkpoint stands. */
static void note_signal(int number) {
    static const struct itimerspec grace = {.it_value.tv_nsec = 600000000};
    caught_signal = number;
    if (number == SIGINT) {
        timer_settime(second_interrupt, 0, &grace, NULL);
    }
}

/* A signal that the parent had ignored, as nohup does, stays ignored. A second one is fatal. */
static void handle_stop_signals(void (*handler)(int)) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (int32_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = handler;
            action.sa_flags = (int)(SA_RESETHAND | SA_RESTART);
            sigaction(signals[i], &action, NULL);
        }
    }
}

typedef struct {
    progress_line *line;
    double due; /* seconds */
    int64_t epochs_at_first;
} checkpoint_clock;

/* Pauses the trainer for a signal, or when a checkpoint is due and there is a new epoch to save. */
static int32_t pause_when_due(void *context, const char *stage, int64_t done, int64_t total) {
    checkpoint_clock *clock = context;
    show_progress(clock->line, stage, done, total);
    bool is_training = strcmp(stage, "training") == 0;
    if (is_training && clock->epochs_at_first < 0) {
        clock->epochs_at_first = done;
    }
    return caught_signal != 0 ||
           (is_training && done != clock->epochs_at_first && seconds_now() >= clock->due);
}

static dynemb_status train_with_checkpoints(job *work, double period) {
    dynemb_status trained = DYNEMB_CANCELLED;
    dynemb_status saved = DYNEMB_OK;
    handle_stop_signals(note_signal);
    while (trained == DYNEMB_CANCELLED && saved == DYNEMB_OK && caught_signal == 0) {
        checkpoint_clock clock = {&work->progress, seconds_now() + period, -1};
        trained = dynemb_trainer_run(work->trainer, pause_when_due, &clock);
        bool is_sound = trained == DYNEMB_OK || trained == DYNEMB_CANCELLED;
        saved = is_sound ? dynemb_trainer_save(work->trainer, work->flags.checkpoint) : trained;
    }
    handle_stop_signals(SIG_DFL);
    if (caught_signal != 0 && saved == DYNEMB_OK) {
        remark(work, "stopped; the same command resumes from %s", work->flags.checkpoint);
        (void)raise(caught_signal);
    }
    return saved;
}

static exit_status fit_with_checkpoints(job *work, double period) {
    const char *path = work->flags.checkpoint;
    struct sigevent interrupt = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGINT};
    if (timer_create(CLOCK_MONOTONIC, &interrupt, &second_interrupt) != 0) {
        return complain_of_file(work, "create a timer for", path, errno);
    }
    dynemb_status status = dynemb_trainer_create(work->sequence, work->options, &work->trainer);
    dynemb_sequence_free(work->sequence); /* the trainer has its own copy */
    work->sequence = NULL;
    if (status == DYNEMB_OK && access(path, F_OK) == 0) {
        status = dynemb_trainer_resume(work->trainer, path);
        if (status == DYNEMB_BAD_MODEL) {
            return complain(work, EXIT_FAILED, "%s; name another checkpoint, or delete that one",
                            dynemb_last_error());
        }
        if (status == DYNEMB_OK) {
            remark(work, "resuming from %s", path);
        }
    }
    if (status == DYNEMB_OK) {
        status = train_with_checkpoints(work, period);
    }
    if (status == DYNEMB_OK) {
        status = dynemb_trainer_model(work->trainer, &work->model);
    }
    if (status != DYNEMB_OK) {
        return conclude(work, status);
    }
    exit_status saved = save_model(work, output_path(work));
    /* If the two paths lead to one file, it now holds the model. */
    if (saved == EXIT_OK && !are_one_file(path, output_path(work))) {
        unlink(path);
    }
    return saved;
}

static exit_status check_checkpoint_flags(job *work, int64_t *period) {
    const command_flags *flags = &work->flags;
    if (flags->checkpoint == NULL) {
        return flags->checkpoint_every == NULL
                   ? EXIT_OK
                   : complain(work, EXIT_USAGE, "--checkpoint-every needs --checkpoint FILE");
    }
    if (is_standard_stream(flags->checkpoint) || strcmp(flags->checkpoint, flags->output) == 0) {
        return complain(work, EXIT_USAGE, "--checkpoint needs a file of its own");
    }
    exit_status status =
        parse_count(work, "--checkpoint-every", flags->checkpoint_every, 0, period);
    return status == EXIT_OK ? check_output(work, flags->checkpoint, DYNEMB_MODEL_FILE) : status;
}

exit_status run_fit(job *work) {
    if (is_standard_stream(output_path(work))) {
        return complain(work, EXIT_USAGE, "fit needs a file for the model: -o MODEL");
    }
    int64_t period = 60;
    exit_status status = check_checkpoint_flags(work, &period);
    if (status == EXIT_OK) {
        status = read_sequence(work);
    }
    if (status != EXIT_OK) {
        return status;
    }
    if (work->flags.checkpoint != NULL) {
        return fit_with_checkpoints(work, (double)period);
    }
    status = conclude(work, dynemb_fit(work->sequence, work->options, show_progress,
                                       &work->progress, &work->model));
    return status == EXIT_OK ? save_model(work, output_path(work)) : status;
}
