"A fitted model. Tasks may share it: queries run side by side, and wait during a change."
mutable struct Model
    const handle::Handle{:model}
    const sharing::Sharing
end

Model(handle) = Model(handle, Sharing())

querying(ask, model::Model) = querying(() -> ask(model.handle), model.sharing)
changing(change, model::Model) = changing(() -> change(model.handle), model.sharing)

new_edges(options, model::Model) = querying(handle -> new_edges(options, handle), model)

function Base.show(io::IO, model::Model)
    print(io, "Dynemb.Model(", querying(node_count, model), " nodes, width ", width(model), ")")
end

function to_bytes(handle)
    size = Ref{Int64}()
    @checked dynemb_model_to_bytes(handle::Opaque, C_NULL::Opaque, 0::Int64, size::Ref{Int64})
    bytes = Vector{UInt8}(undef, size[])
    @checked dynemb_model_to_bytes(handle::Opaque, bytes::Ptr{UInt8}, size[]::Int64, size::Ref{Int64})
    bytes
end

function Base.deepcopy_internal(model::Model, copies::IdDict)
    get!(copies, model) do
        bytes = querying(to_bytes, model)
        Model(create(:model) do out
            @checked dynemb_model_from_bytes(bytes::Ptr{UInt8}, length(bytes)::Int64, out::Ref{Opaque})
        end)
    end
end

"""
    fit(data; model = :dylfg, features = nothing, progress = nothing, options...) -> Model

`model` is `:dylfg`, `:rnne`, or `:none` for forecasts and drift with no vectors.
`data` is a path, a table whose properties are its columns (a named tuple, a `DataFrame`), a tuple
of columns, a matrix of rows, a vector of tuples, or a vector of these. `features` is a path, or
several. `progress(stage, done, total)` can cancel by throwing.
"""
function fit(data; features = nothing, progress = nothing, options...)
    settings = make_options(options)
    consume(read_sequence(data, settings, features)) do sequence
        with_progress(progress) do callback, context
            Model(create(:model) do out
                @checked dynemb_fit(
                    sequence::Opaque, settings::Opaque, callback::Opaque, context::Opaque,
                    out::Ref{Opaque})
            end)
        end
    end
end

"""
    update!(model, data = nothing; features, progress, options...) -> (; taken, repeated)

Advances by new rows, or to `until`. A failed update changes nothing. `taken` says how many rows
counted, and `repeated` whether the batch had been applied before.
"""
function update!(model::Model, data = nothing; features = nothing, progress = nothing, options...)
    settings = make_options(options)
    taken, repeated = Ref{Int64}(), Ref{Int32}()
    consume(fill_edges!(new_edges(settings, model), data, settings, features)) do edges
        batch = data === nothing && features === nothing ? C_NULL : edges
        with_progress(progress) do callback, context
            changing(model) do handle
                @checked dynemb_model_update(
                    handle::Opaque, batch::Opaque, settings::Opaque, callback::Opaque,
                    context::Opaque, taken::Ref{Int64}, repeated::Ref{Int32})
                notice = @ccall lib.dynemb_model_notice(handle::Opaque)::Cstring
                notice == C_NULL || @warn respelled(unsafe_string(notice))
            end
        end
    end
    (; taken = taken[], repeated = repeated[] != 0)
end

"""
    observe!(model, data; options...)
    observe!(model, sources, targets, times, weights = nothing; options...)

Takes events into the history at once and in the order given, without training. Any of the columns
may be a single value. Periods that the events close are learned from by the next `update!`.
"""
function observe!(model::Model, data; options...)
    consume(make_options(options)) do settings
        observe_edges!(model, fill_edges!(new_edges(settings, model), data, settings), settings)
    end
end

function observe_edges!(model, edges, settings)
    consume(edges) do _
        changing(model) do handle
            @checked dynemb_model_observe(handle::Opaque, edges::Opaque, settings::Opaque)
        end
    end
    model
end

function observe!(model::Model, sources, targets, times, weights = nothing; options...)
    columns = with_one_length(name_column(sources), name_column(targets), column(times), column(weights))
    from, to, numbers... = columns
    # Whole numbers may be dates, such as 20240131, in the fit's `time_format`.
    to_parse = numbers[1] !== nothing && numbers[1].type != DOUBLE
    if from.type != to.type || to_parse || (numbers[2] !== nothing && numbers[2].type in (TEXT, DATE))
        return consume(make_options(options)) do settings
            edges = new_edges(settings, model)
            add_columns!(edges, [from, to, numbers[1], nothing, numbers[2]], settings)
            observe_edges!(model, edges, settings)
        end
    end
    at, weight = map(n -> n === nothing ? C_NULL : convert(Vector{Float64}, n.values), numbers)
    count = length(from.values)
    with_options(options) do settings
        changing(model) do handle
            GC.@preserve columns if from.type == TEXT
                @checked dynemb_model_observe_names(
                    handle::Opaque, settings::Opaque, count::Int64, address(from)::Opaque,
                    address(to)::Opaque, at::Ptr{Float64}, weight::Ptr{Float64})
            else
                @checked dynemb_model_observe_ids(
                    handle::Opaque, settings::Opaque, count::Int64, address(from)::Opaque,
                    address(to)::Opaque, at::Ptr{Float64}, weight::Ptr{Float64})
            end
        end
    end
    model
end

"""
    surprise!(model, data; options...) -> Vector{Float64}

Observes the rows, and gives how unexpected each was: `-log` of its [`score_next`](@ref) just before.
"""
function surprise!(model::Model, data; options...)
    consume(make_options(options)) do settings
        consume(fill_edges!(new_edges(settings, model), data, settings)) do edges
            surprises = Vector{Float64}(undef, @ccall lib.dynemb_edges_count(edges::Opaque)::Int64)
            changing(model) do handle
                @checked dynemb_model_surprise(
                    handle::Opaque, edges::Opaque, settings::Opaque, surprises::Ptr{Float64},
                    length(surprises)::Int64)
            end
            surprises
        end
    end
end

"Takes nodes out, with their names, vectors and history."
function remove!(model::Model, names; side = :source, options...)
    changing(model) do handle
        rows = unique(find_nodes(handle, C_NULL, names, side_number(side)).rows)
        @checked dynemb_model_remove(
            handle::Opaque, make_options(options)::Opaque, length(rows)::Int64, rows::Ptr{Int32})
    end
    model
end

"Writes a model file, which the command and the other bindings read too."
save(path::AbstractString, model::Model) =
    querying(handle -> @checked(dynemb_model_save(handle::Opaque, path::Cstring)), model)

"Reads a model file."
load(path::AbstractString) =
    Model(create(out -> @checked(dynemb_model_load(path::Cstring, out::Ref{Opaque})), :model))
