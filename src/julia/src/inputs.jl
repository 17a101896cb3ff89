# Paths and tables as the library's rows.

"Each column's role, from 0 for the source as in dynemb.h, or -1."
function column_roles(edges, options, count, headers)
    roles = Vector{Int32}(undef, count)
    GC.@preserve headers @checked dynemb_edges_column_roles(
        edges::Opaque, options::Opaque, count::Int32, address(headers)::Opaque, 0::Int32,
        roles::Ptr{Int32})
    roles
end

"The types of columns, which may be `nothing`, and their one length."
function frame_of(columns)
    lengths = unique(length(column.values) for column in columns if column !== nothing)
    length(lengths) == 1 || throw(DimensionMismatch("the columns have the lengths $lengths"))
    Int32[column === nothing ? TEXT : column.type for column in columns], only(lengths)
end

add!(edges, path::AbstractString, options) =
    @checked dynemb_edges_read(edges::Opaque, path::Cstring, options::Opaque)

function add!(edges, data, options)
    data isa AbstractVector && isempty(data) && return
    table = to_table(data)
    headers, width = column(table.headers), length(table.columns)
    roles = column_roles(edges, options, width, headers)
    data isa AbstractMatrix && size(data, 1) == findlast(>=(0), roles) < width && refuse(
        "an edge may be a row or a column of this $(size(data, 1)) x $width matrix; give columns " *
        "as a tuple, or rows as a vector of tuples")
    columns = [role < 0 ? nothing : Column(values) for (role, values) in zip(roles, table.columns)]
    types, count = frame_of(columns)
    GC.@preserve headers columns @checked dynemb_edges_add_frame(
        edges::Opaque, options::Opaque, width::Int32, address(headers)::Opaque, types::Ptr{Int32},
        address.(columns)::Ptr{Opaque}, count::Int64)
end

"From the source, target, time, snapshot and weight, of which the last three may be `nothing`."
function add_columns!(edges, columns, options)
    types, count = frame_of(columns)
    GC.@preserve columns @checked dynemb_edges_add_columns(
        edges::Opaque, options::Opaque, count::Int64, types::Ptr{Int32}, address.(columns)::Ptr{Opaque})
end

new_edges(options) =
    create(out -> @checked(dynemb_edges_create(options::Opaque, out::Ref{Opaque})), :edges)

"Edges that are read as those of the model's fit were."
new_edges(options, model) = create(:edges) do out
    @checked dynemb_edges_create_for(model::Opaque, options::Opaque, out::Ref{Opaque})
end

function fill_edges!(edges, data, options, features = nothing)
    data === nothing || foreach(batch -> add!(edges, batch, options), split_batches(data))
    skipped = @ccall lib.dynemb_edges_skipped(edges::Opaque)::Int64
    skipped > 0 && @warn "rows skipped for a missing source or target: $skipped"
    for path in (features isa AbstractString ? (features,) : something(features, ()))
        path isa AbstractString || refuse("features are a path, or a vector of paths")
        @checked dynemb_edges_read_features(edges::Opaque, path::Cstring)
    end
    edges
end

function read_sequence(data, options, features = nothing)
    consume(fill_edges!(new_edges(options), data, options, features)) do edges
        create(:sequence) do out
            @checked dynemb_sequence_create(edges::Opaque, options::Opaque, out::Ref{Opaque})
        end
    end
end
