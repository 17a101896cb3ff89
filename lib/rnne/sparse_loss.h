/* The default loss on x, with no dense row. For a trained row it is
 *
 *     M sum over members j of w_j^2 (W_j . g / M - x_j)^2,     w_j = beta on edges, else 1
 *
 * where M is the number of members times TABLE_SPREAD^2. Less the constant M |x|^2, that is
 *
 *     g (W'W / M) g' - 2 g . z + (beta^2 - 1) M sum over edges of (W_j . g / M - x_j)^2 */
#ifndef DYNEMB_RNNE_SPARSE_LOSS_H
#define DYNEMB_RNNE_SPARSE_LOSS_H

#include "math/gram.h"
#include "rnne/network.h"

/* About the root mean square of W at the loss's minimum, for a network of any size. */
static const double TABLE_SPREAD = 0.01;

/* M. */
real table_mass(const rnne_network *network);

/* total = W'W / M. */
void gram_of_table(gram_matrix *gram, const rnne_network *network, thread_team *team);

/* A pass calls gram_of_table, then the next two for each step, and then sparse_loss_finish.
 * `dtable` has a row for each member. */

/* Adds to the loss, and writes dL/dg to the network's `slope`. */
void sparse_loss_gradient(gram_matrix *gram, const rnne_step *step, thread_team *team);

/* Once the cell has left its dL/dz in `slope`: adds the loss's own, and the edges' part of dL/dW.
 * It uses scratch slot 0. */
void sparse_loss_add_slopes(matrix dtable, const rnne_step *step, row_block block);

/* Adds the gradient through W'W. */
void sparse_loss_finish(matrix dtable, gram_matrix *gram, const rnne_network *network,
                        thread_team *team);

#endif
