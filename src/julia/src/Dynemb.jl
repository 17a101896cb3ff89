"""
Node vectors, link forecasts and drift flags for networks that change over time.

    model = Dynemb.fit("edges.csv"; every = "7d")
    Dynemb.predict(model, "alice"; top = 5)

Keywords are the library's options. Results are named tuples of columns.
"""
module Dynemb

using Dates

export DynembError

include("library.jl")
include("columns.jl")
include("tables.jl")
include("inputs.jl")
include("nodes.jl")
include("network.jl")
include("sharing.jl")
include("model.jl")
include("queries.jl")

end
