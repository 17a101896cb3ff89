using Dates, Dynemb, Test

# Six weeks from Monday 1 January 2024, in which teams a and b write among themselves.
const rows = 0:1259
person(row, shift) = string("ab"[row%2+1], (row ÷ 2 + shift) % 20)
const messages = (
    source = person.(rows, 0),
    target = person.(rows, 1 .+ rows .÷ 40 .% 3),
    time = DateTime(2024) .+ Minute.(48 .* rows),
)
const last_week = map(column -> column[1051:end], messages)
const settings = (every = Week(1), until = Date(2024, 2, 5), epochs = 5)
const fitted = Dynemb.fit(messages; settings...)

function write_csv(path, table)
    lines = [join(keys(table), ','); [join(row, ',') for row in zip(table...)]]
    write(path, join(lines, '\n'))
    path
end

@testset "Dynemb" begin
    folder = mktempdir()
    path = write_csv(joinpath(folder, "messages.csv"), messages)

    @testset "inputs" begin
        @test Dynemb.version() == pkgversion(Dynemb)
        @test Dynemb.embed(Dynemb.fit(path; settings...)) == Dynemb.embed(fitted)
        symbols = (; messages..., source = Symbol.(messages.source))
        @test Dynemb.curvature(symbols; every = "7d") == Dynemb.curvature(path; every = Day(7))
        @test Dynemb.curvature([1 2; 2 3; 3 1]).curvature ≈ fill(0.5, 3)
        @test Dynemb.curvature([[1 2], [2 3]]).snapshot == [0, 1]
        @test_throws "missing" Dynemb.fit((source = ["a", missing], target = ["b", "c"]))
        @test_throws DimensionMismatch Dynemb.fit((source = [1, 2], target = [3]))
        @test_throws ArgumentError Dynemb.fit((source = ["a\0b"], target = ["c"]))
        @test_throws "did you mean 'epochs'" Dynemb.fit(messages; epoch = 1)
        @test_throws "`every = \"" Dynemb.fit(messages)
        midweek = map(column -> column[100:end], messages)
        @test Dynemb.curvature(midweek; every = Week(1)) == Dynemb.curvature(midweek; every = "1w")
        @test Dynemb.curvature(midweek; every = Hour(24)) == Dynemb.curvature(midweek; every = "1d")
        @test_throws DynembError Dynemb.fit(joinpath(folder, "absent"))
    end

    @testset "containers" begin
        from, to = [1, 2, 3], [2, 3, 1]
        triangle = Dynemb.curvature([from to])
        for data in (
            collect(zip(from, to)), zip(from, to), Set(zip(from, to)), from .=> to, (from, to),
            (1:3, Any[2, "3", 1.0]), [(; target, source) for (source, target) in zip(from, to)],
            Dict(:source => from, :target => to), [from to] .+ 0.0,
        )
            @test Dynemb.curvature(data) == triangle
        end
        @test Dynemb.curvature([[(1, 2)], [(2, 3), (3, 1)]]).snapshot == [0, 1, 1]
        for data in (
            [from, to], Dict(1 => to, 2 => from), Dict("a" => ["b"], "b" => ["c"]), trues(2, 2),
            ones(2, 2, 2), [(1, 2), (1, 2, 3)], [(1, [2, 3])], [((0, 0), (0, 1))], from, 7, 1 + 2im,
        )
            @test_throws ArgumentError Dynemb.curvature(data)
        end
        @test_throws "row or a column" Dynemb.curvature([from to]'; columns = "source,target")
        gapped = (source = [1, 2, 3, missing], target = [2, 3, 1, 1])
        @test (@test_logs (:warn,) Dynemb.curvature(gapped; missing = :skip)) == triangle

        sales = (what = ["tea", "jam"], who = ["ann", "bo"])
        shop = Dynemb.fit(sales; model = :none, bipartite = true, source = "who", target = "what")
        Dynemb.update!(shop, (what = ["tea"], who = ["bo"]))
        @test length(Dynemb.nodes(shop)) == 4
    end

    @testset "queries" begin
        @test size(Dynemb.embed(fitted)) == (Dynemb.width(fitted), 40)
        @test Dynemb.embed(fitted, Dynemb.nodes(fitted)[[3, 1]]) == Dynemb.embed(fitted)[:, [3, 1]]
        @test Set(Dynemb.nodes(fitted)) == Set(messages.source)
        near, far = Dynemb.score(fitted, ["a1", "a1"], ["a2", "b2"])
        @test far < 0.5 < near
        links = Dynemb.predict(fitted, "a1"; top = 3)
        @test links.score ≈ Dynemb.score(fitted, links.source, links.target)
        @test length(Dynemb.predict(fitted; top = 7).score) == 7
        @test Dynemb.predict(fitted, "a1"; among = ["b1"]).target == ["b1"]
        @test isempty(Dynemb.predict(fitted, String[]).score)
        @test startswith(only(Dynemb.similar(fitted, "a1"; top = 1).node), "a")
        @test_throws "nobody" Dynemb.score(fitted, "a1", "nobody")
    end

    @testset "changes" begin
        model = deepcopy(fitted)
        trade(names) = replace(names, "a5" => "b5", "b5" => "a5")
        week = (; last_week..., source = trade(last_week.source), target = trade(last_week.target))
        @test Dynemb.update!(model, week; until = Date(2024, 2, 12)) == (taken = 210, repeated = false)
        @test Dynemb.update!(model, week).repeated
        report = Dynemb.drift(model)
        @test Set(report.node[sortperm(report.score; rev = true)[1:2]]) == Set(["a5", "b5"])
        @test Dynemb.nodes(Dynemb.remove!(model, "a0")) == setdiff(Dynemb.nodes(fitted), ["a0"])
        Dynemb.save(joinpath(folder, "model"), model)
        @test Dynemb.embed(Dynemb.load(joinpath(folder, "model"))) == Dynemb.embed(model)
    end

    @testset "two sides" begin
        model = Dynemb.fit([1 1; 1 2; 2 2]; bipartite = true, model = :rnne, epochs = 1)
        Dynemb.update!(model, [2 3])
        @test count(==(:target), Dynemb.sides(model)) == 3
        @test Dynemb.predict(model, 1; side = :target).side == [:target, :target]
        @test Set(Dynemb.predict(model, 1).target) == Set(["1", "2", "3"])
    end

    @testset "no vectors" begin
        path = joinpath(folder, "plain")
        Dynemb.save(path, Dynemb.fit(messages; model = :none, every = "1w", until = "2024-02-05"))
        model = Dynemb.load(path)
        @test Dynemb.update!(model, last_week; until = Date(2024, 2, 12)).taken == 210
        report = Dynemb.drift(model)
        @test !any(report.flagged) && all(isempty, report.reason) && all(isempty, report.role)
        @test !any(isempty, report.measure) && any(>(0), report.expected)
        near, far = Dynemb.score(model, "a1", ["a2", "b2"])
        @test far < 0.5 < near
        @test "a2" ∉ Dynemb.predict(Dynemb.remove!(model, "a2"), "a1"; top = 99).target
        @test_throws "no vectors" Dynemb.embed(model)
    end

    @testset "events" begin
        model = Dynemb.fit(messages; model = :none, directed = true, every = "1w", until = "2024-02-05")
        @test only(Dynemb.score(model, "a5", "a6")) > 5 * only(Dynemb.score(model, "a6", "a5"))
        singly, dated = deepcopy(model), Dynemb.observe!(deepcopy(model), last_week...)
        for (source, target, time) in zip(last_week...)
            Dynemb.observe!(singly, source, target, datetime2unix(time))
        end
        Dynemb.observe!(model, last_week)
        at = DateTime(2024, 2, 13)
        links = Dynemb.predict_next(model, "a5"; top = 3, at)
        @test links.target[1] in ("a6", "a7", "a8")
        for twin in (singly, dated)
            scores = Dynemb.score_next(twin, "a5", links.target; at = datetime2unix(at))
            @test scores ≈ links.score rtol = 1e-4
        end
        @test Dynemb.predict_next(model, "x"; top = 1, unknown = :new).source == ["x"]
        why = Dynemb.predict(model, "a5"; among = ["a6", "b1"], why = true)
        sent = (messages.source .== "a5") .& (messages.target .== "a6")
        @test why.events == [count(sent), 0]
        @test isequal(why.last_time, [maximum(messages.time[sent]), missing])
        @test !isempty(why.via[1]) && isempty(why.via[2])
        events = (source = ["a5", "a5"], target = [links.target[1], "b1"], time = [at, at])
        usual, odd = Dynemb.surprise!(model, events)
        @test usual ≈ -log(links.score[1]) rtol = 1e-3
        @test odd > usual
        @test_throws "max_gap" Dynemb.observe!(model, "a1", "a2", DateTime(2042))
    end

    @testset "other tasks" begin
        model = deepcopy(fitted)
        progress(_...) = Dynemb.nodes(model)
        @test_throws "being updated" Dynemb.update!(model, last_week; until = "2024-02-12", progress)

        # The library waits for a pipe that this task fills only after a collection.
        if VERSION >= v"1.12" && Threads.nthreads() > 1
            pipe = joinpath(folder, "pipe")
            run(`mkfifo $pipe`)
            reading = Threads.@spawn Dynemb.curvature(pipe)
            open(pipe, "w") do writer
                GC.gc(false)
                println(writer, "source,target\na,b")
            end
            @test fetch(reading).source == ["a"]
        end
    end

    @testset "cancelling" begin
        stop(stage, done, total) = throw(InterruptException())
        @test_throws InterruptException Dynemb.fit(messages; settings..., progress = stop)
    end

    @testset "backtest" begin
        report = Dynemb.evaluate(messages; settings..., last = 1)
        mean_auc = (report.snapshot .== -1) .& (report.measure .== "auc")
        @test only(report.value[mean_auc.&(report.method.=="dylfg")]) > 80
    end
end
