# What a fitted model can be asked.

width(handle::Handle) = Int(@ccall lib.dynemb_model_width(handle::Opaque)::Int32)
width(model::Model) = querying(width, model)

"Every node's name, in the order of the columns of [`embed`](@ref)."
nodes(model::Model) = querying(handle -> node_names(handle, all_rows(handle)), model)

side_names(handle, rows) = Symbol[SIDES[side+1] for side in node_sides(handle, rows)]

"Every node's side: `:source`, or in a bipartite network also `:target`."
sides(model::Model) = querying(handle -> side_names(handle, all_rows(handle)), model)

"The vectors at the newest snapshot, with a column for each of `names` or of [`nodes`](@ref)."
function embed(model::Model, names = nothing; side = nothing)
    querying(model) do handle
        rows = names === nothing ? all_rows(handle) :
            find_nodes(handle, C_NULL, names, side_number(side)).rows
        vectors = Matrix{Float32}(undef, width(handle), length(rows))
        @checked dynemb_model_embed_rows(
            handle::Opaque, length(rows)::Int64, rows::Ptr{Int32}, vectors::Ptr{Float32},
            length(vectors)::Int64)
        vectors
    end
end

"A single node on either side goes with each on the other."
function find_pairs(handle, settings, sources, targets)
    from = find_nodes(handle, settings, sources, SOURCE).rows
    to = find_nodes(handle, settings, targets, TARGET).rows
    length(from) == length(to) && return from, to
    length(from) == 1 && return repeat(from, length(to)), to
    length(to) == 1 && return from, repeat(to, length(from))
    throw(DimensionMismatch("there are $(length(from)) sources but $(length(to)) targets"))
end

function scores_by(score!, model, sources, targets, options)
    with_options(options) do settings
        querying(model) do handle
            from, to = find_pairs(handle, settings, sources, targets)
            scores = Vector{Float64}(undef, length(from))
            score!(handle, settings, from, to, scores)
            scores
        end
    end
end

"For each source and its target, the probability of a link in the next snapshot."
function score(model::Model, sources, targets; options...)
    scores_by(model, sources, targets, options) do handle, settings, from, to, scores
        @checked dynemb_model_score(
            handle::Opaque, settings::Opaque, length(scores)::Int64, from::Ptr{Int32},
            to::Ptr{Int32}, scores::Ptr{Float64})
    end
end

"The time of a next event as the library takes it: a number directly, and a date as an option."
at_time(at::Real, options) = isnan(at) ? throw(ArgumentError("`at` is NaN")) : (Float64(at), options)
at_time(::Nothing, options) = NaN, options
at_time(at, options) = NaN, (; at, options...)

"""
    score_next(model, sources, targets; at, options...)

For each target, the probability that its source's next event goes there, if that happens at the
time `at`, by default the newest read.
"""
function score_next(model::Model, sources, targets; at = nothing, options...)
    time, given = at_time(at, options)
    scores_by(model, sources, targets, given) do handle, settings, from, to, scores
        @checked dynemb_model_score_next(
            handle::Opaque, settings::Opaque, time::Float64, length(scores)::Int64,
            from::Ptr{Int32}, to::Ptr{Int32}, scores::Ptr{Float64})
    end
end

function limit_top(handle, top::Integer, for_network = false, among = 0)
    top >= 1 || throw(ArgumentError("top must be at least 1, not $top"))
    @ccall lib.dynemb_model_limit_top(
        handle::Opaque, min(top, typemax(Int64))::Int64, for_network::Int32, among::Int64)::Int32
end

# A spare entry, so that an empty list is never a null pointer, which would mean every node.
counted(listed::Listed) = length(listed.rows), [listed.rows; Int32(0)]
counted(::Nothing) = 0, C_NULL

"A dynemb_evidence."
struct Evidence
    events::Int64
    reverse_events::Int64
    last_time::Float64
    target_popularity::Float64
    steps::Int32
    via::NTuple{3,Int32}
end

function evidence_of(handle, sources, targets)
    found = Vector{Evidence}(undef, length(sources))
    @checked dynemb_model_explain(
        handle::Opaque, length(found)::Int64, sources::Ptr{Int32}, targets::Ptr{Int32},
        found::Ptr{Evidence})
    per_second = @ccall lib.dynemb_model_date_scale(handle::Opaque)::Float64
    shown(time) = isnan(time) ? missing : per_second > 0 ? unix2datetime(time / per_second) : time
    columns = NamedTuple(name => getfield.(found, name) for name in fieldnames(Evidence))
    via = [node_names(handle, Int32[row for row in rows if row >= 0]) for rows in columns.via]
    (; columns..., last_time = shown.(columns.last_time), via)
end

function links_by(predict!, handle, settings, names, top, among, side, why, progress)
    asked = names === nothing ? nothing : find_nodes(handle, settings, names, side_number(side))
    asked_sides = asked === nothing ? Int32[] : node_sides(handle, asked.rows)
    across = 1 - get(asked_sides, 1, max(side_number(side), SOURCE))
    allowed = among === nothing ? nothing : find_nodes(handle, settings, among, across)
    lists = (counted(asked)..., counted(allowed)...)
    top = limit_top(handle, top, asked === nothing, lists[3])
    room = top * (asked === nothing ? 1 : lists[1])
    columns = (Vector{Int32}(undef, room), Vector{Int32}(undef, room), Vector{Float64}(undef, room))
    found = Ref{Int64}()
    with_progress(progress) do callback, context
        @checked dynemb_options_set_progress(settings::Opaque, callback::Opaque, context::Opaque)
        predict!(handle, settings, top, lists..., columns..., found)
    end
    sources, targets, score = resize!.(columns, found[])
    source, target = node_names(handle, sources, asked), node_names(handle, targets, allowed)
    sided = TARGET in asked_sides ? (; side = side_names(handle, sources)) : (;)
    (; source, target, score, sided..., (why ? evidence_of(handle, sources, targets) : (;))...)
end

function links_by(predict!, model::Model, names; top = 10, among = nothing, side = nothing,
                  why = false, progress = nothing, options...)
    consume(make_options(options)) do settings
        querying(model) do handle
            links_by(predict!, handle, settings, names, top, among, side, why, progress)
        end
    end
end

"""
    predict(model, names = nothing; top = 10, among, side, options...) -> (; source, target, score)

The likeliest links, best first: `top` for each of `names`, or for the whole network. `among` lists
the possible targets, and `only_new = true` leaves out pairs that were ever linked. If any of
`names` is on the target side of a bipartite network, another column gives the side of the first.
`why = true` adds the evidence for each link, as docs/command.md describes it.
"""
function predict(model::Model, names = nothing; keywords...)
    links_by(model, names; keywords...) do handle, settings, top, count, rows, allowed, among,
                                           sources, targets, scores, found
        @checked dynemb_model_predict(
            handle::Opaque, settings::Opaque, top::Int32, count::Int64, rows::Ptr{Int32},
            allowed::Int64, among::Ptr{Int32}, sources::Ptr{Int32}, targets::Ptr{Int32},
            scores::Ptr{Float64}, length(scores)::Int64, found::Ref{Int64})
    end
end

"As [`predict`](@ref), for the likeliest targets of each node's next event, if it is at `at`."
function predict_next(model::Model, names; at = nothing, keywords...)
    time, given = at_time(at, keywords)
    links_by(model, names; given...) do handle, settings, top, count, rows, allowed, among,
                                        sources, targets, scores, found
        @checked dynemb_model_predict_next(
            handle::Opaque, settings::Opaque, time::Float64, top::Int32, count::Int64,
            rows::Ptr{Int32}, allowed::Int64, among::Ptr{Int32}, sources::Ptr{Int32},
            targets::Ptr{Int32}, scores::Ptr{Float64}, length(scores)::Int64, found::Ref{Int64})
    end
end

"The nodes whose structure is most like that of `name`, as `(; node, similarity)`."
function similar(model::Model, name; top = 10, side = nothing)
    querying(model) do handle
        row = only(find_nodes(handle, C_NULL, name, side_number(side)).rows)
        most = limit_top(handle, top)
        rows, values, found = Vector{Int32}(undef, most), Vector{Float64}(undef, most), Ref{Int32}()
        @checked dynemb_model_similar(
            handle::Opaque, row::Int32, most::Int32, rows::Ptr{Int32}, values::Ptr{Float64},
            found::Ref{Int32})
        (; node = node_names(handle, rows[1:found[]]), similarity = values[1:found[]])
    end
end

drift_word(code) = unsafe_string(@ccall lib.dynemb_drift_word(code::Int32)::Cstring)

"""
How much each node changed in the newest closed snapshot, and how:
`(; node, snapshot, score, flagged, reason, measure, expected, seen, role)`.
"""
function drift(model::Model; options...)
    querying(model) do handle
        rows, number, threshold = all_rows(handle), Ref{Int64}(), Ref{Float64}()
        score, expected, seen = (Vector{Float64}(undef, length(rows)) for _ in 1:3)
        reasons, measures, roles = (Vector{Int32}(undef, length(rows)) for _ in 1:3)
        @checked dynemb_model_explain_drift(
            handle::Opaque, make_options(options)::Opaque, score::Ptr{Float64},
            reasons::Ptr{Int32}, measures::Ptr{Int32}, expected::Ptr{Float64}, seen::Ptr{Float64},
            roles::Ptr{Int32}, length(rows)::Int64, number::Ref{Int64}, threshold::Ref{Float64})
        (; node = node_names(handle, rows), snapshot = fill(number[], length(rows)), score,
            flagged = reasons .!= 0, reason = drift_word.(reasons), measure = drift_word.(measures),
            expected, seen, role = drift_word.(roles))
    end
end
