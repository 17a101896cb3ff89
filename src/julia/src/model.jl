"A fitted model. Tasks may share it: queries run side by side, and wait during a change."
mutable struct Model
    const handle::Handle{:model}
    const sharing::Sharing
end

Model(handle) = Model(handle, Sharing())

querying(ask, model::Model) = querying(() -> ask(model.handle), model.sharing)
changing(change, model::Model) = changing(() -> change(model.handle), model.sharing)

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
`data` is a path, a table whose properties are its columns (a named tuple, a `DataFrame`), a matrix
of rows, or a vector of these. `features` is a path. `progress(stage, done, total)` can cancel by
throwing.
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
    settings = make_options((; bipartite = querying(is_bipartite, model), options...))
    taken, repeated = Ref{Int64}(), Ref{Int32}()
    consume(read_edges(data, settings, features)) do edges
        batch = data === nothing && features === nothing ? C_NULL : edges
        with_progress(progress) do callback, context
            changing(model) do handle
                @checked dynemb_model_update(
                    handle::Opaque, batch::Opaque, settings::Opaque, callback::Opaque,
                    context::Opaque, taken::Ref{Int64}, repeated::Ref{Int32})
            end
        end
    end
    (; taken = taken[], repeated = repeated[] != 0)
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
