#include "embedding/encoders.h"

#include "base/integers.h"
#include "dylfg/dylfg.h"
#include "dylfg_paper/dylfg.h"
#include "rnne/rnne.h"

static const struct {
    const char *name;
    const encoder *by_preset[2];
} encoders[] = {{"dylfg", {[PRESET_DEFAULT] = &dylfg_encoder, [PRESET_PAPER] = &paper_encoder}},
                {"rnne", {&rnne_encoder, &rnne_encoder}},
                {"none", {NULL, NULL}}};

static int32_t find_encoder(const dynemb_options *options) {
    int32_t i = 0;
    while (i + 1 < COUNT_OF(encoders) &&
           strcmp(encoders[i].name, options_text(options, "model")) != 0) {
        i++;
    }
    return i;
}

const encoder *encoder_for(const dynemb_options *options) {
    return encoders[find_encoder(options)].by_preset[options->preset];
}

const char *encoder_name(const dynemb_options *options) {
    return encoders[find_encoder(options)].name;
}
