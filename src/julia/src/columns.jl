# One column of values, as an array that C can read.

const TEXT, INT64, DOUBLE, DATE = Int32.(0:3)

"The array, and whatever must stay alive while C reads it. A missing value is null or NaN."
struct Column
    type::Int32
    values::Vector
    owner::Any
end

address(column::Column) = Opaque(pointer(column.values))
address(::Nothing) = C_NULL

is_missing(value) = value === missing || value === nothing
holds_many(value) = value isa Union{AbstractArray,AbstractDict,AbstractSet,Tuple,NamedTuple,Pair}

function Column(texts::Vector{String})
    Column(TEXT, Ptr{UInt8}[Base.unsafe_convert(Cstring, text) for text in texts], texts)
end
Column(values::AbstractVector{<:Union{AbstractString,Symbol}}) = Column(String[String(v) for v in values])
Column(values::AbstractVector{<:Integer}) = Column(INT64, dense(Int64, values), nothing)
Column(values::AbstractVector{<:AbstractFloat}) = Column(DOUBLE, dense(Float64, values), nothing)
Column(values::AbstractVector{<:Union{Date,DateTime}}) =
    Column(DATE, Float64[datetime2unix(DateTime(value)) for value in values], nothing)
Column(::AbstractVector{Union{}}) = Column(String[])
Column(value) = holds_many(value) ? refuse("a column cannot be a $(typeof(value))") : Column([value])

dense(::Type{T}, values::Vector{T}) where {T} = values
dense(::Type{T}, values) where {T} = T[value for value in values]

refuse(message) = throw(ArgumentError(message))

# For a column of mixed types, or of a type such as UUID that is known by its text.
as_text(value) = holds_many(value) ? refuse("a cell cannot be a $(typeof(value))") : string(value)
as_text(value::Union{AbstractFloat,Rational}) =
    isinteger(value) && abs(value) < 2^53 ? string(Int64(value)) : string(Float64(value))
as_text(value::Union{Complex,Period}) = refuse("a cell cannot be a $(typeof(value))")

function Column(values::AbstractVector)
    present = [value for value in values if !is_missing(value)]
    is_uniform = eltype(present) <: Union{AbstractString,Symbol,Integer,AbstractFloat,Date,DateTime} &&
        isconcretetype(eltype(present))
    column = is_uniform ? Column(present) : Column(String[as_text(value) for value in present])
    length(present) == length(values) && return column
    column.type == INT64 && (column = Column(string.(column.values)))  # which has no mark for a gap
    spread = fill(column.type == TEXT ? Ptr{UInt8}(0) : NaN, length(values))
    spread[[!is_missing(value) for value in values]] = column.values
    Column(column.type, spread, column.owner)
end

column(values) = values === nothing ? nothing : Column(values)

"Nodes to look up: text or ids, and none missing."
function name_column(names)
    column = Column(names isa AbstractSet ? collect(names) : names)
    column.type in (TEXT, INT64) && eltype(names) != Bool || refuse("names are strings or integers")
    column.type == TEXT && C_NULL in column.values && refuse("a name is missing")
    column
end

"Repeats each single value for every row."
function with_one_length(columns...)
    lengths = setdiff((length(c.values) for c in columns if c !== nothing), 1)
    length(lengths) <= 1 || throw(DimensionMismatch("the columns have the lengths $lengths"))
    map(columns) do c
        c === nothing || length(c.values) != 1 || isempty(lengths) ? c :
        Column(c.type, repeat(c.values, only(lengths)), c.owner)
    end
end
