# Lets tasks share a model: queries run side by side, and a change has it alone.

mutable struct Sharing
    const turn::ReentrantLock  # a change holds it throughout, a query only to begin
    const finished::Threads.Condition
    queries::Int
    is_changing::Bool
end

Sharing() = Sharing(ReentrantLock(), Threads.Condition(), 0, false)

# Only the changing task can have the turn meanwhile.
refuse_reentry(sharing) =
    sharing.is_changing && error("a progress function cannot use the model that is being updated")

function querying(ask, sharing::Sharing)
    @lock sharing.turn begin
        refuse_reentry(sharing)
        @lock sharing.finished sharing.queries += 1
    end
    try
        ask()
    finally
        @lock sharing.finished begin
            sharing.queries -= 1
            notify(sharing.finished)
        end
    end
end

function changing(change, sharing::Sharing)
    @lock sharing.turn begin
        refuse_reentry(sharing)
        @lock sharing.finished while sharing.queries > 0
            wait(sharing.finished)
        end
        try
            sharing.is_changing = true
            change()
        finally
            sharing.is_changing = false
        end
    end
end
