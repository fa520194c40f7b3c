// This is compiled only if FIRETEAM_BRIDGE is defined, so a game that you ship has none of it.
#if FIRETEAM_BRIDGE
#nullable disable
using System.Collections.Generic;
using System.Linq;

namespace Fireteam
{
    /// <summary>An even sample of a game's decisions, which the bridge sends.</summary>
    /// <remarks>
    /// Each decision has a rank, and those up to the ceiling are kept. The ranks step by the golden
    /// ratio, so the sample is even, and never falls in step with agents who take turns.
    /// </remarks>
    internal sealed class DecisionSample
    {
        const ulong GoldenStep = 0x9E3779B97F4A7C15;

        readonly List<(ulong Rank, object Decision)> kept = new List<(ulong, object)>();
        readonly Language language;
        readonly Team opponent;
        readonly int most;
        ulong ceiling = ulong.MaxValue;

        public double Time = double.NaN;
        public ulong Count;

        public DecisionSample(Language language, int most, Team opponent) =>
            (this.language, this.most, this.opponent) = (language, most, opponent);

        public IEnumerable<object> Decisions => kept.Select(entry => entry.Decision);

        public void Note(Team team, int agent, int place, Node action, double[] sensors)
        {
            // A game may decide on several threads.
            lock (kept)
            {
                ulong rank = unchecked(Count++ * GoldenStep);
                if (rank > ceiling) return;
                var decision = new Dictionary<string, object>
                {
                    ["agent"] = agent,
                    ["branch"] = team.Trees[place].Actions().TakeWhile(it => it != action).Count(),
                    ["readings"] = Readings(sensors, team.Memory),
                };
                if (team.Trees.Length > 1 && place != agent - 1) decision["tree"] = place;
                if (!double.IsNaN(Time) && !double.IsInfinity(Time)) decision["time"] = Time;
                if (team == opponent) decision["opponent"] = true;
                kept.Add((rank, decision));
                while (kept.Count > most)
                {
                    ceiling /= 2;
                    kept.RemoveAll(entry => entry.Rank > ceiling);
                }
            }
        }

        Dictionary<string, object> Readings(double[] sensors, Memory memory)
        {
            var readings = new Dictionary<string, object>();
            int at = 0;
            foreach (string name in language.Conditions)
                readings[name] = Node.Finite(sensors[at++]) != 0;
            foreach (string name in language.Numbers) readings[name] = Node.Finite(sensors[at++]);
            if (memory == null) return readings;
            foreach (var word in memory.Words) readings[word.Name] = sensors[at++];
            return readings;
        }
    }
}
#endif
