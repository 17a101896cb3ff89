# Paths and tables as the library's rows.

const TEXT, INT64, DOUBLE, DATE = Int32.(0:3)

"An array that C can read, and whatever must stay alive while it does."
struct Column
    type::Int32
    values::Vector
    owner::Any
end

function Column(texts::Vector{String})
    Column(TEXT, [Ptr{UInt8}(Base.unsafe_convert(Cstring, text)) for text in texts], texts)
end
Column(values::AbstractVector{<:Union{AbstractString,Symbol}}) = Column(String[String(v) for v in values])
Column(values::AbstractVector{<:Integer}) = Column(INT64, convert(Vector{Int64}, values), nothing)
Column(values::AbstractVector{<:Real}) = Column(DOUBLE, convert(Vector{Float64}, values), nothing)
Column(values::AbstractVector{<:Union{Date,DateTime}}) =
    Column(DATE, Float64[datetime2unix(DateTime(value)) for value in values], nothing)
Column(value::Union{AbstractString,Symbol,Real,TimeType}) = Column([value])

function Column(values::AbstractVector)
    isempty(values) && return Column(String[])
    gap = findfirst(value -> value === missing || value === nothing, values)
    gap === nothing || throw(ArgumentError("the value at index $gap is missing"))
    narrowed = identity.(values)
    eltype(narrowed) <: Real ? Column(narrowed) : Column(String[string(v) for v in narrowed])
end

column(values) = values === nothing ? nothing : Column(values)

"Repeats each single value for every row."
function with_one_length(columns...)
    lengths = setdiff((length(c.values) for c in columns if c !== nothing), 1)
    length(lengths) <= 1 || throw(DimensionMismatch("the columns have the lengths $lengths"))
    map(columns) do c
        c === nothing || length(c.values) != 1 || isempty(lengths) ? c :
        Column(c.type, repeat(c.values, only(lengths)), c.owner)
    end
end

function name_column(names)
    column = Column(names isa AbstractSet ? collect(names) : names)
    column.type in (TEXT, INT64) || throw(ArgumentError("names are strings or integers"))
    column
end

"The source, target, time, snapshot and weight of a table, or `nothing` for those it lacks."
function columns_by_role(table, options)
    names = table isa AbstractMatrix ? nothing : collect(propertynames(table))
    headers = names === nothing ? nothing : Column(names)
    count = names === nothing ? size(table, 2) : length(names)
    found = Vector{Int32}(undef, 5)
    GC.@preserve headers @checked dynemb_columns_find(
        options::Opaque, count::Int32, address(headers)::Opaque, 0::Int32, found::Ptr{Int32})
    pick(at) = names === nothing ? table[:, at] : getproperty(table, names[at])
    [at < 0 ? nothing : Column(pick(at + 1)) for at in found]
end

address(column::Column) = Opaque(pointer(column.values))
address(::Nothing) = C_NULL

add!(edges, path::AbstractString, options) =
    @checked dynemb_edges_read(edges::Opaque, path::Cstring, options::Opaque)

add!(edges, batches::AbstractVector, options) = foreach(b -> add!(edges, b, options), batches)

add!(edges, table, options) = add_columns!(edges, columns_by_role(table, options), options)

function add_columns!(edges, columns, options)
    lengths = unique(length(column.values) for column in columns if column !== nothing)
    length(lengths) == 1 || throw(DimensionMismatch("the columns have the lengths $lengths"))
    types = Int32[column === nothing ? TEXT : column.type for column in columns]
    GC.@preserve columns @checked dynemb_edges_add_columns(
        edges::Opaque, options::Opaque, only(lengths)::Int64, types::Ptr{Int32},
        address.(columns)::Ptr{Opaque})
end

function read_edges(data, options, features = nothing)
    edges = create(out -> @checked(dynemb_edges_create(options::Opaque, out::Ref{Opaque})), :edges)
    data === nothing || add!(edges, data, options)
    features === nothing || @checked dynemb_edges_read_features(edges::Opaque, features::Cstring)
    edges
end

function read_sequence(data, options, features = nothing)
    consume(read_edges(data, options, features)) do edges
        create(:sequence) do out
            @checked dynemb_sequence_create(edges::Opaque, options::Opaque, out::Ref{Opaque})
        end
    end
end
