# Errors, handles, options and progress: what every call needs.

const lib = "libdynemb.so.0"

"A failure that the library reported. `status` is the number in dynemb.h."
struct DynembError <: Exception
    status::Int32
    message::String
end

Base.showerror(io::IO, error::DynembError) = print(io, "DynembError: ", error.message)

"Respells `time_unit=ms` as `time_unit = \"ms\"`."
function as_keyword(mention)
    name, value... = split(mention, '='; limit = 2)
    isempty(value) && return "`$name`"
    text = only(value)
    is_literal = text in ("true", "false", "N") || (!isempty(text) && all(isdigit, text))
    "`$name = $(is_literal ? text : repr(text))`"
end

"A message of the library, with each option that it names spelled as a keyword."
function respelled(message::String)
    name, value = Ref{Int32}(), Ref{Int32}()
    at = @ccall lib.dynemb_message_option(message::Cstring, name::Ref{Int32}, value::Ref{Int32})::Int32
    at < 0 && return message
    bytes, close = codeunits(message), at + name[] + value[] + 3
    mention = as_keyword(String(bytes[at+2:close-1]))
    String(bytes[1:at]) * mention * respelled(String(bytes[close+1:end]))
end

function check(status::Int32)
    status == 0 && return
    throw(DynembError(status, respelled(unsafe_string(@ccall lib.dynemb_last_error()::Cstring))))
end

"`@ccall` for a function that returns a status. From Julia 1.12, it lets other threads collect."
macro checked(call)
    typed = :(lib.$(call.args[1])($(call.args[2:end]...))::Int32)
    esc(VERSION >= v"1.12" ? :(check(@ccall gc_safe = true $typed)) : :(check(@ccall $typed)))
end

version() = VersionNumber(unsafe_string(@ccall lib.dynemb_version()::Cstring))

mutable struct Handle{Kind}
    pointer::Ptr{Cvoid}
end

const Opaque = Ptr{Cvoid}
Base.unsafe_convert(::Type{Opaque}, handle::Handle) = handle.pointer

for kind in (:options, :edges, :sequence, :model, :report)
    name = Symbol(:dynemb_, kind, :_free)
    @eval function free(handle::Handle{$(QuoteNode(kind))})
        ccall(($(QuoteNode(name)), lib), Cvoid, (Opaque,), handle)
        handle.pointer = C_NULL
    end
end

"Owns the handle that `fill` writes to its argument."
function create(fill, kind::Symbol)
    out = Ref{Opaque}(C_NULL)
    fill(out)
    finalizer(free, Handle{kind}(out[]))
end

"Frees the handle as soon as `use` is done, since the collector cannot see how large it is."
function consume(use, handle::Handle)
    try
        use(handle)
    finally
        finalize(handle)
    end
end

option_text(value) = string(value)
option_text(value::Bool) = value ? "yes" : "no"
option_text(values::Union{Tuple,AbstractVector}) = join(values, ",")
option_text(period::Day) = "$(Dates.value(period))d"
option_text(period::Dates.CompoundPeriod) = option_text(convert(Millisecond, period))
option_text(period::Union{Month,Quarter,Year}) = "$(Dates.value(convert(Month, period)))mo"

# In the largest unit that divides it, since weeks and days begin on the calendar's.
function option_text(period::Dates.FixedPeriod)
    seconds = Dates.toms(period) / 1000
    for (unit, size) in ("w" => 604800, "d" => 86400, "h" => 3600, "m" => 60)
        seconds % size == 0 && return "$(Int(seconds ÷ size))$unit"
    end
    "$(seconds)s"
end

function make_options(values)
    options = create(out -> @checked(dynemb_options_create(out::Ref{Opaque})), :options)
    for (name, value) in pairs(values)
        value === nothing && continue
        @checked dynemb_options_set(options::Opaque, name::Cstring, option_text(value)::Cstring)
    end
    options
end

"For small calls, to which making options would add more than they cost."
with_options(use, values) = isempty(values) ? use(C_NULL) : consume(use, make_options(values))

mutable struct Reporter
    progress::Any
    error::Any
end

# An exception must not unwind through C, so it is kept and the work is cancelled.
function on_progress(context::Opaque, stage::Cstring, done::Int64, total::Int64)::Int32
    reporter = unsafe_pointer_to_objref(context)::Reporter
    try
        reenable_sigint(() -> reporter.progress(unsafe_string(stage), done, total))
        return 0
    catch error
        reporter.error = error
        return 1
    end
end

"Calls `work` with a dynemb_progress and its context. Ctrl-C takes effect at the next report."
function with_progress(work, progress)
    reporter = Reporter(something(progress, Returns(nothing)), nothing)
    callback = @cfunction(on_progress, Int32, (Opaque, Cstring, Int64, Int64))
    try
        GC.@preserve reporter disable_sigint(() -> work(callback, pointer_from_objref(reporter)))
    catch
        reporter.error === nothing ? rethrow() : throw(reporter.error)
    end
end
