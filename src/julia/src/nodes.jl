# Between the names of nodes and their rows, which count from 0 as in C.

const SIDES = (:source, :target)
const SOURCE, TARGET, EITHER = Int32(0), Int32(1), Int32(-1)

side_number(::Nothing) = EITHER

function side_number(side::Symbol)
    side in SIDES || throw(ArgumentError("a side is :source or :target, not :$side"))
    Int32(side == :target)
end

# A dynemb_nodes is borrowed, so its owner is preserved while it is in use.
borrow_nodes(model::Handle{:model}) = @ccall lib.dynemb_model_nodes(model::Opaque)::Opaque
borrow_nodes(graph::Handle{:sequence}) = @ccall lib.dynemb_sequence_nodes(graph::Opaque)::Opaque

node_count(owner) =
    GC.@preserve owner Int(@ccall lib.dynemb_nodes_count(borrow_nodes(owner)::Opaque)::Int32)

all_rows(owner) = collect(Int32, 0:node_count(owner)-1)

function pick!(owner, rows::Vector{Int32}, names, sides)
    GC.@preserve owner @checked dynemb_nodes_pick(
        borrow_nodes(owner)::Opaque, length(rows)::Int64, rows::Ptr{Int32}, names::Ptr{Cstring},
        sides::Ptr{Int32})
end

function node_names(owner, rows)
    length(rows) > node_count(owner) && return node_names(owner, all_rows(owner))[rows.+1]
    names = Vector{Cstring}(undef, length(rows))
    pick!(owner, rows, names, C_NULL)
    GC.@preserve owner String[unsafe_string(name) for name in names]
end

"A negative row, for an unknown name, is even on the target side."
function node_sides(owner, rows)
    sides = Vector{Int32}(undef, length(rows))
    pick!(owner, max.(rows, Int32(0)), C_NULL, sides)
    ifelse.(rows .< 0, Int32.(iseven.(rows)), sides)
end

"The nodes that a caller named."
struct Listed
    rows::Vector{Int32}
    names::Column
end

function find_nodes(model, options, names, side)
    column = name_column(names)
    rows = Vector{Int32}(undef, length(column.values))
    GC.@preserve column @checked dynemb_model_find(
        model::Opaque, options::Opaque, side::Int32, length(rows)::Int64, column.type::Int32,
        address(column)::Opaque, rows::Ptr{Int32})
    Listed(rows, column)
end

node_names(owner, rows, ::Nothing) = node_names(owner, rows)

"A negative row stands for an unknown node of `listed`."
function node_names(owner, rows, listed::Listed)
    names = node_names(owner, max.(rows, Int32(0)))
    given = something(listed.names.owner, listed.names.values)
    for at in findall(<(0), rows)
        names[at] = string(given[(-1-rows[at])÷2+1])
    end
    names
end
