/* A model's encoder, opened on some of its snapshots. */
#ifndef DYNEMB_EMBEDDING_SESSION_H
#define DYNEMB_EMBEDDING_SESSION_H

#include "embedding/embedding.h"

/* The window snapshots[begin] .. snapshots[end - 1]. Nodes last active from `since` up to `begin`
 * form its prelude. */
typedef struct {
    int32_t since, begin, end;
} snapshot_span;

/* {0} is closed. It must stay in place while it is open. */
typedef struct {
    const encoder *encoder;
    void *state; /* the encoder's; NULL if the span has no edge */
    snapshot prelude;
    window view;
    memory_pool pool;
} embedding_session;

/* Builds only the prelude and the window. Close the session even if this fails. */
dynemb_status session_survey(embedding_session *session, const dynemb_sequence *sequence,
                             snapshot_span span);

/* The encoder works on the model's parameters in place. Close the session even if this fails. */
dynemb_status session_open(embedding_session *session, const embedding *state, snapshot_span span,
                           bool for_training, thread_team *team);
void session_close(embedding_session *session);

#endif
