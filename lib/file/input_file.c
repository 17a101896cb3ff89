#include "file/input_file.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>

enum { DECODER_BYTES = 1 << 16 };

static dynemb_status start_decoder(text_decoder *decoder, const char *encoding, memory_pool *pool) {
    decoder->buffer = decoder->next = pool_take(pool, DECODER_BYTES, 1);
    if (pool->failed) {
        return DYNEMB_NO_MEMORY;
    }
    decoder->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)decoder->converter == -1) {
        return errno == ENOMEM ? fail(DYNEMB_NO_MEMORY, "out of memory for an encoding")
                               : fail(DYNEMB_BAD_OPTION,
                                      "`encoding=%s` is unknown; give a name that 'iconv -l' "
                                      "lists, such as utf-16, latin1 or cp1252",
                                      encoding);
    }
    decoder->encoding = encoding;
    return DYNEMB_OK;
}

dynemb_status input_file_open(input_file *file, const char *path, const char *encoding,
                              memory_pool *pool) {
    *file = (input_file){.window = pool_take(pool, INPUT_WINDOW_BYTES + INPUT_SLACK_BYTES, 1)};
    file->cursor = (text_cursor){file->window, file->window, 1};
    dynemb_status status = byte_stream_open(&file->stream, path, pool);
    file->name = file->stream.name;
    if (status == DYNEMB_OK && *encoding != '\0') {
        status = start_decoder(&file->decoder, encoding, pool);
    }
    return status == DYNEMB_OK ? input_file_refill(file) : status;
}

void input_file_close(input_file *file) {
    byte_stream_close(&file->stream);
    if (file->decoder.encoding != NULL) {
        (void)iconv_close(file->decoder.converter);
    }
}

/* `end` is where the text that could be decoded ends. */
static dynemb_status refuse_encoding(const input_file *file, const char *end) {
    int64_t line = file->cursor.line;
    for (const char *next = file->window; next < end; next++) {
        line += *next == '\n';
    }
    return fail(DYNEMB_BAD_DATA,
                "%s, line %lld: the bytes are not valid %s; give the file's own `encoding`",
                file->name, (long long)line, file->decoder.encoding);
}

/* Fills `room` bytes, but for less than one character, unless the file ends first. */
static dynemb_status read_decoded(input_file *file, char *text, int64_t room, int64_t *count) {
    text_decoder *decoder = &file->decoder;
    char *end = text;
    size_t left = (size_t)room;
    dynemb_status status = DYNEMB_OK;
    while (status == DYNEMB_OK && !file->is_exhausted) {
        bool is_done =
            iconv(decoder->converter, &decoder->next, &decoder->waiting, &end, &left) != (size_t)-1;
        if (!is_done && errno == E2BIG) {
            break;
        }
        if (!is_done && (errno == EILSEQ || decoder->has_last_bytes)) {
            status = refuse_encoding(file, end);
        } else if (decoder->has_last_bytes) {
            /* Some encodings hold a letter back, in case an accent follows. */
            file->is_exhausted = iconv(decoder->converter, NULL, NULL, &end, &left) != (size_t)-1;
            break;
        } else {
            int64_t wanted = DECODER_BYTES - (int64_t)decoder->waiting;
            int64_t got = 0;
            decoder->next = memmove(decoder->buffer, decoder->next, decoder->waiting);
            status =
                byte_stream_read(&file->stream, decoder->buffer + decoder->waiting, wanted, &got);
            decoder->waiting += (size_t)got;
            decoder->has_last_bytes = got < wanted;
        }
    }
    *count = end - text;
    return status;
}

dynemb_status input_file_refill(input_file *file) {
    if (file->is_exhausted) {
        return DYNEMB_OK;
    }
    int64_t kept = file->cursor.end - file->cursor.next;
    int64_t room = INPUT_WINDOW_BYTES - kept;
    int64_t count = 0;
    dynemb_status status = DYNEMB_OK;
    memmove(file->window, file->cursor.next, (size_t)kept);
    if (file->decoder.encoding != NULL) {
        status = read_decoded(file, file->window + kept, room, &count);
    } else {
        status = byte_stream_read(&file->stream, file->window + kept, room, &count);
        file->is_exhausted = count < room;
    }
    file->window[kept + count] = '\0';
    file->cursor.next = file->window;
    file->cursor.end = file->window + kept + count;
    return status;
}
