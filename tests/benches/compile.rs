//! Times the C# compiler on generated code of which every line is used, and on a small model.

use std::time::{Duration, Instant};

use mvm::Model;
use mvm_tests::{ok, repository};

/// A class of the kind that models hold, which calls two others so that all of them are reached.
fn class(n: usize, count: usize) -> String {
    let calls: String =
        (2 * n + 1..(2 * n + 3).min(count)).map(|next| format!(" + Server{next}.Run(seed)")).collect();
    format!(
        "enum Phase{n} {{ Closed, Open, Draining }}
struct Frame{n} {{ public int Number; public Phase{n} Phase; }}
class Server{n} : Server
{{
    static List<Frame{n}> frames = new List<Frame{n}>();
    readonly Dictionary<int, string> names = new Dictionary<int, string>();
    Phase{n} phase;
    public int Credits {{ get; private set; }}

    public override int Handle(int request)
    {{
        switch (phase)
        {{
            case Phase{n}.Closed:
                phase = Phase{n}.Open;
                Credits += request % 7;
                break;
            case Phase{n}.Open when Credits > 0:
                frames.Add(new Frame{n} {{ Number = request, Phase = phase }});
                Credits--;
                break;
            default:
                phase = Phase{n}.Draining;
                break;
        }}
        if (!names.TryGetValue(request, out var name))
            names[request] = name = $\"request {{request}} of {n}\";
        return name.Length;
    }}

    static int Pending(int floor)
    {{
        int total = 0;
        foreach (var frame in frames)
        {{
            if (frame.Phase != Phase{n}.Open || frame.Number < floor)
                continue;
            total += frame.Number * 2 + 1;
        }}
        return frames.Any(frame => frame.Number == floor) ? total : -total;
    }}

    public static int Run(int seed)
    {{
        Server server = new Server{n}();
        for (int i = 0; i < 3; i++)
            seed += server.Handle(seed + i);
        return Pending(seed){calls};
    }}
}}
"
    )
}

fn fastest(runs: usize, work: impl Fn()) -> Duration {
    let timed = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..runs).map(timed).min().unwrap_or_default()
}

fn main() {
    for lines in [10_000, 100_000] {
        let count = lines / class(0, 0).lines().count();
        let classes: String = (0..count).map(|n| class(n, count)).collect();
        let source = classes + "abstract class Server { public abstract int Handle(int request); }";
        let time = fastest(3, || {
            ok(ok(Model::from_texts([("Servers.cs", source.as_str())])).instance(&["Server0.Run"]));
        });
        println!("{lines} lines, all used: {time:.1?}, or {:.1?} a line", time / lines as u32);
    }
    let time = fastest(20, || {
        let model = ok(Model::open(repository().join("examples/bank")));
        ok(model.machine(&model.machines()[0].name));
    });
    println!("loading and linking examples/bank: {time:.1?}");
}
