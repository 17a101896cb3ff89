# What can be asked of a network without keeping a model.

"""
    curvature(data; progress = nothing, options...) -> (; source, target, snapshot, curvature)

The Ollivier-Ricci curvature of every edge. `data` and `progress` are as for [`fit`](@ref).
"""
function curvature(data; progress = nothing, options...)
    settings = make_options(options)
    consume(read_sequence(data, settings)) do sequence
        count = @ccall lib.dynemb_sequence_edge_count(sequence::Opaque)::Int64
        sources, targets = Vector{Int32}(undef, count), Vector{Int32}(undef, count)
        snapshot, values = Vector{Int64}(undef, count), Vector{Float64}(undef, count)
        @checked dynemb_sequence_edges(
            sequence::Opaque, sources::Ptr{Int32}, targets::Ptr{Int32}, snapshot::Ptr{Int64},
            C_NULL::Opaque, count::Int64)
        with_progress(progress) do callback, context
            @checked dynemb_curvature(
                sequence::Opaque, settings::Opaque, callback::Opaque, context::Opaque,
                values::Ptr{Float64}, count::Int64)
        end
        source, target = node_names(sequence, sources), node_names(sequence, targets)
        (; source, target, snapshot, curvature = values)
    end
end

function read_labels(path; separator = nothing, encoding = nothing, _...)
    labels = new_edges(make_options((; bipartite = true, separator, encoding)))
    @checked dynemb_edges_read_labels(labels::Opaque, path::Cstring)
    labels
end

"""
    evaluate(data; labels, features, progress, options...) -> (; snapshot, method, measure, value)

Measures a model beside baselines, in percent; by default, in a walk-forward backtest. The snapshot
-1 marks a mean. `labels` is a path, for `task = :classify`.
"""
function evaluate(data; labels = nothing, features = nothing, progress = nothing, options...)
    settings = make_options(options)
    classes = labels === nothing ? C_NULL : read_labels(labels; options...)
    report = consume(read_sequence(data, settings, features)) do sequence
        with_progress(progress) do callback, context
            create(:report) do out
                @checked dynemb_evaluate(
                    sequence::Opaque, classes::Opaque, settings::Opaque, callback::Opaque,
                    context::Opaque, out::Ref{Opaque})
            end
        end
    end
    consume(report) do _
        count = @ccall lib.dynemb_report_count(report::Opaque)::Int64
        snapshot, value = Vector{Int64}(undef, count), Vector{Float64}(undef, count)
        methods, measures = Vector{Cstring}(undef, count), Vector{Cstring}(undef, count)
        @checked dynemb_report_rows(
            report::Opaque, snapshot::Ptr{Int64}, methods::Ptr{Cstring}, measures::Ptr{Cstring},
            value::Ptr{Float64}, count::Int64)
        (; snapshot, method = unsafe_string.(methods), measure = unsafe_string.(measures), value)
    end
end
