/* What a run owns, and how it fails. */
#include "cli.h"

#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MESSAGE_SIZE = 2048 };

struct job_buffer {
    struct job_buffer *older;
    max_align_t contents[];
};

void job_release(job *work) {
    clear_progress(&work->progress);
    while (work->buffers != NULL) {
        struct job_buffer *newest = work->buffers;
        work->buffers = newest->older;
        free(newest);
    }
    json_decref(work->json);
    dynemb_nodes_free(work->asked);
    dynemb_nodes_free(work->among);
    dynemb_report_free(work->report);
    dynemb_model_free(work->model);
    dynemb_trainer_free(work->trainer);
    dynemb_sequence_free(work->sequence);
    dynemb_edges_free(work->edges);
    dynemb_options_free(work->options);
}

void *job_take(job *work, int64_t count, size_t size) {
    size_t header_elements = (sizeof(struct job_buffer) + size - 1) / size;
    struct job_buffer *buffer = calloc(header_elements + (size_t)count, size);
    if (buffer == NULL) {
        _Exit((int)complain(work, EXIT_FAILED, "out of memory"));
    }
    buffer->older = work->buffers;
    work->buffers = buffer;
    return buffer->contents;
}

bool has_option(const job *work, const char *name, const char *value) {
    const char *text = "";
    dynemb_options_get(work->options, name, &text);
    return strcasecmp(text, value) == 0;
}

__attribute__((format(printf, 2, 0))) static void print_line(job *work, const char *format,
                                                             va_list arguments) {
    char text[MESSAGE_SIZE];
    (void)vsnprintf(text, sizeof text, format, arguments);
    for (char *byte = text; *byte != '\0'; byte++) {
        /* A quoted name must not act on the terminal, by an ASCII or a UTF-8 control. */
        if (*byte == '\xc2' && (byte[1] & 0xe0) == 0x80) {
            *byte++ = '?';
            *byte = '?';
        } else if ((unsigned char)*byte < ' ' || *byte == 0x7f) {
            *byte = '?';
        }
    }
    clear_progress(&work->progress);
    (void)fprintf(stderr, "dynemb: %s\n", text);
}

void remark(job *work, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(work, format, arguments);
    va_end(arguments);
}

void relay(job *work, const char *message) {
    char text[MESSAGE_SIZE];
    spell_as_flags(text, sizeof text, message);
    remark(work, "%s", text);
}

exit_status complain(job *work, exit_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(work, format, arguments);
    va_end(arguments);
    if (status == EXIT_USAGE) {
        bool is_known = work->command != NULL;
        (void)fprintf(stderr, "Try 'dynemb %s%s--help'.\n", is_known ? work->command->name : "",
                      is_known ? " " : "");
    }
    return status;
}

exit_status complain_of_file(job *work, const char *action, const char *path, int cause) {
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): the command has one thread between calls */
    return complain(work, EXIT_FAILED, "cannot %s %s: %s", action, path, strerror(cause));
}

exit_status conclude(job *work, dynemb_status status) {
    if (status == DYNEMB_OK) {
        return EXIT_OK;
    }
    /* As other commands do, this one ends quietly when its reader has left, as `head` does. */
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (status == DYNEMB_FILE_ERROR && poll(&output, 1, 0) == 1 && (output.revents & POLLERR)) {
        (void)raise(SIGPIPE);
    }
    char text[MESSAGE_SIZE];
    spell_as_flags(text, sizeof text, dynemb_last_error());
    return complain(work, status == DYNEMB_BAD_OPTION ? EXIT_USAGE : EXIT_FAILED, "%s", text);
}
