// This is compiled only if FIRETEAM_BRIDGE is defined, so a game that you ship has none of it.
#if FIRETEAM_BRIDGE
#nullable disable

namespace Fireteam.Internal
{
    using System.Collections.Generic;
    using System.Linq;
    using Entry = System.Collections.Generic.Dictionary<string, object>;

    /// <summary>An even sample of a game's decisions, which the bridge sends.</summary>
    /// <remarks>
    /// Each decision has a rank, and those up to the ceiling are kept. The ranks step by the golden
    /// ratio, so the sample is even, and never falls in step with agents who take turns. For a
    /// replay, every change of branch and every mark is kept too, until those fill half of it.
    /// </remarks>
    internal sealed class DecisionSample
    {
        const ulong GoldenStep = 0x9E3779B97F4A7C15;

        readonly List<(ulong Rank, string Section, Entry Entry)> kept =
            new List<(ulong, string, Entry)>();
        readonly Dictionary<int, Node> actions = new Dictionary<int, Node>();
        readonly Language language;
        readonly Team opponent;
        readonly int most;
        readonly bool isForReplay;
        ulong ceiling = ulong.MaxValue, entries, decisions;
        long room;

        public double Time = double.NaN;

        public DecisionSample(Language language, int most, Team opponent, bool isForReplay)
        {
            (this.language, this.most, this.opponent) = (language, most, opponent);
            (this.isForReplay, room, entries) = (isForReplay, most / 2, isForReplay ? 1UL : 0);
        }

        public void Note(Team team, int agent, int place, Node action, double[] sensors)
        {
            if (isForReplay && team == opponent) return;
            // A game may decide on several threads.
            lock (kept)
            {
                bool isChange = !actions.TryGetValue(agent, out Node last) || last != action;
                actions[agent] = action;
                if (Add("trace", isForReplay && isChange) is Entry entry)
                {
                    entry["agent"] = agent;
                    entry["branch"] =
                        team.Trees[place].Actions().TakeWhile(it => it != action).Count();
                    entry["readings"] = Readings(sensors, team.Memory);
                    if (team.Trees.Length > 1 && place != agent - 1) entry["tree"] = place;
                    if (team == opponent) entry["opponent"] = true;
                }
                decisions++;
            }
        }

        public void Place(Team team, int number, double x, double y, string kind)
        {
            lock (kept)
            {
                if (!(isForReplay && Add("places", false) is Entry entry)) return;
                entry["number"] = number;
                entry["kind"] = team == opponent && kind == "" ? "opponent" : kind;
                entry["at"] = new[] { Node.Finite(x), Node.Finite(y) };
            }
        }

        public void Mark(string text)
        {
            lock (kept)
            {
                if (isForReplay && Add("marks", true) is Entry entry) entry["text"] = text ?? "";
            }
        }

        public void Remove(Team team, int agent)
        {
            lock (kept)
            {
                bool isNews = isForReplay && team != opponent && actions.Remove(agent);
                if (isNews && Add("marks", true) is Entry entry) entry["left"] = agent;
            }
        }

        public void AddTo(Entry result)
        {
            (result["decisions"], result["trace"]) = (decisions, Section("trace"));
            if (!isForReplay) return;
            (result["places"], result["marks"]) = (Section("places"), Section("marks"));
            result["changes"] = room < 0 ? "first" : "all";
        }

        IEnumerable<Entry> Section(string name) =>
            kept.Where(each => each.Section == name).Select(each => each.Entry);

        /// <summary>Gives a new entry to fill in, or null if this one is not to be kept.</summary>
        Entry Add(string section, bool isNeeded)
        {
            ulong rank = isNeeded ? 0 : unchecked(entries++ * GoldenStep);
            if (isNeeded) room--;
            if (room < 0 || rank > ceiling) return null;
            var entry = new Entry();
            if (isForReplay) entry["order"] = decisions;
            if (!double.IsNaN(Time) && !double.IsInfinity(Time)) entry["time"] = Time;
            kept.Add((rank, section, entry));
            while (kept.Count > most)
            {
                ceiling /= 2;
                kept.RemoveAll(each => each.Rank > ceiling);
            }
            return entry;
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
