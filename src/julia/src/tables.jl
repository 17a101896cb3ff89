# Containers, as batches and as columns. One that could mean two things is refused.

"`headers` is `nothing` if there are none."
struct Table
    headers::Union{Vector{String},Nothing}
    columns::Vector{Any}
end

refuse_table(data, advice) = refuse("cannot read edges from a $(typeof(data)); $advice")

is_cell(value) = is_missing(value) || value isa Union{AbstractString,AbstractChar,Symbol,Number,TimeType} ||
    (isbits(value) && !holds_many(value))
is_row(item) = item isa Union{Tuple,NamedTuple,Pair} && !isempty(item) && is_cell(first(item))
is_column(item) = item isa AbstractVector && (isempty(item) || is_cell(first(item)))

"`data` itself, or the items of a vector of tables, edge lists or paths."
split_batches(data) = Any[data]
split_batches(data::Union{AbstractSet,Base.Generator,Iterators.Zip}) = split_batches(vec(collect(data)))

function split_batches(data::AbstractVector)
    (isempty(data) || is_row(first(data))) && return Any[data]
    any(item -> item isa AbstractVector && !isempty(item) && is_column(item), data) && refuse(
        "each vector in this one may be a row or a column; give rows as tuples, and columns in one")
    collect(Any, data)
end

function from_columns(data, headers, columns)
    all(is_column, columns) || all(is_cell, columns) || refuse_table(
        data, "give a path, named columns, a matrix or a vector of rows, or a vector of these")
    Table(headers === nothing ? nothing : String[string(name) for name in headers], collect(Any, columns))
end

function to_table(data)
    names = collect(propertynames(data))
    length(names) >= 2 && all(name -> getproperty(data, name) isa AbstractVector, names) ||
        refuse_table(data, "give a path, named columns, a matrix or a vector of rows, or a vector of these")
    from_columns(data, names, [getproperty(data, name) for name in names])
end

to_table(data::NamedTuple) = from_columns(data, keys(data), values(data))
to_table(data::Tuple) = from_columns(data, nothing, data)

# A Dict has no order, so only headers that are known by name can pick its columns.
function to_table(data::AbstractDict)
    names = Set(string.(keys(data)))
    keytype(data) <: Union{AbstractString,Symbol} && ("source" in names && "target" in names) ||
        refuse_table(data, "name two columns source and target, or give a named tuple")
    from_columns(data, keys(data), values(data))
end

function to_table(rows::AbstractVector)
    isempty(rows) && return Table(nothing, [String[], String[]])
    top = first(rows)
    all(row -> is_row(row) && length(row) == length(top), rows) ||
        refuse_table(rows, "its rows must be tuples of one length")
    top isa NamedTuple || return Table(nothing, [[row[at] for row in rows] for at in 1:length(top)])
    from_columns(rows, keys(top), [[row[name] for row in rows] for name in keys(top)])
end

function to_table(matrix::AbstractMatrix)
    is_adjacency = eltype(matrix) == Bool || nameof(parentmodule(typeof(matrix))) == :SparseArrays
    is_adjacency && refuse_table(matrix, "give the rows and columns of its entries, as from findnz")
    Table(nothing, [matrix[:, at] for at in axes(matrix, 2)])
end

to_table(data::AbstractArray) = refuse_table(data, "give a vector of matrices")
