#nullable disable

namespace Fireteam
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Fireteam.Internal;

    /// <summary>
    /// A few teams, and the learner that chooses among them during play. It makes the same choices
    /// as fireteam's PlaybookLearner. A call that throws a FireteamException changes nothing.
    /// </summary>
    /// <example><code>
    /// Playbook playbook = Playbook.Load("playbook.json", language);
    /// Team team = playbook.Choose().Team;
    /// playbook.EndRound(won ? 1 : 0);
    /// </code></example>
    public sealed class Playbook
    {
        // A play gets the benefit of so many standard deviations of doubt, give or take the jitter.
        const double Optimism = 0.9, Jitter = 0.2;
        // With no target it aims above any win rate, so that the highest is the nearest.
        const double OutOfReach = 10;
        // Each win that is owed raises the aim by this much. More than the most are written off.
        internal const double Correction = 0.3, MostOwed = 4;
        // Once it holds this many calls it forgets the older half, which keeps its file small.
        const int MostCalls = 1000;

        readonly Play[] plays;
        readonly PlaybookOptions options;
        readonly (double Low, double Width)? scoreRange;
        // The calls of finished rounds, and those of this one.
        readonly List<Call> calls = new List<Call>(), playing = new List<Call>();
        readonly Dictionary<string, PlayBeliefs> beliefs = new Dictionary<string, PlayBeliefs>();
        ulong decisions;
        // The wins by which it is short of its target.
        double owed;

        Playbook(Json file, Language language, PlaybookOptions options)
        {
            this.options = (options ?? new PlaybookOptions()).CheckedCopy();
            plays = PlaybookFiles.ReadPlays(file, language);
            scoreRange = PlaybookFiles.ReadScoreRange(file);
        }

        /// <summary>The plays, in the order of the file.</summary>
        public IReadOnlyList<Play> Plays => plays;

        /// <summary>Reads what fireteam export playbook.toml --to json wrote.</summary>
        /// <exception cref="FireteamException">It is damaged, or does not fit the game.</exception>
        public static Playbook Parse(
            string text, Language language, PlaybookOptions options = null) =>
            new Playbook(JsonReader.Parse(text), language, options);

        /// <summary>Reads a playbook from a file, as Parse does from text.</summary>
        public static Playbook Load(
            string path, Language language, PlaybookOptions options = null) =>
            Files.Read(path, text => Parse(text, language, options));

        /// <summary>The play for this round. It stays the same until the round ends.</summary>
        /// <param name="state">
        /// Any name for a situation that may want its own play. A round may pass through several,
        /// and each is learned apart.
        /// </param>
        public Play Choose(string state = "")
        {
            if (!playing.Exists(call => call.State == state))
                Learn(new Call { State = state, Play = plays[Best(BeliefsIn(state))].Name });
            return plays[Place(playing.Find(call => call.State == state))];
        }

        /// <summary>Credits the result to every play that was chosen in this round.</summary>
        /// <param name="result">
        /// 1 for a win, 0 for a loss, or any grade in between. If the playbook has a score_range,
        /// give the game's score instead.
        /// </param>
        public void EndRound(double result)
        {
            if (scoreRange is var (low, width)) result = Clamp((result - low) / width, 0, 1);
            string wanted =
                scoreRange == null ? "from 0 (a loss) to 1 (a win)" : "the game's score";
            if (!(result >= 0 && result <= 1))
                throw new FireteamException($"result: should be {wanted}");
            if (playing.Count == 0)
                throw new FireteamException("no play was chosen in this round; call Choose first");
            foreach (Call call in playing)
                Learn(new Call { State = call.State, Play = call.Play, Result = result });
            playing.Clear();
            if (options.TargetShare is double target)
                owed = Clamp(owed + target - result, -MostOwed, MostOwed);
            if (calls.Count >= MostCalls) Replay(calls.Skip(calls.Count - MostCalls / 2).ToArray());
        }

        /// <summary>The result, from 0 to 1, that it now expects of each play.</summary>
        public Dictionary<string, double> WinRates(string state = "") =>
            plays.Zip(BeliefsIn(state).Rates, (play, rate) => (play.Name, rate))
                .ToDictionary(pair => pair.Name, pair => Clamp(pair.rate, 0, 1));

        /// <summary>What it has learned, as JSON for a saved game of your own.</summary>
        public string ToJson() => PlaybookFiles.WriteSaved(decisions, owed, calls.Concat(playing));

        /// <summary>Writes that JSON to a file.</summary>
        public void Save(string path) => Files.Write(path, ToJson());

        /// <summary>
        /// Goes on from what ToJson gave, with this playbook and its options. Rounds of a play that
        /// the playbook now lacks are left out.
        /// </summary>
        public void RestoreJson(string text) =>
            GoOnFrom(PlaybookFiles.ReadSaved(JsonReader.Parse(text)));

        /// <summary>Reads a file, as RestoreJson does text.</summary>
        public void Restore(string path) =>
            GoOnFrom(Files.Read(path, text => PlaybookFiles.ReadSaved(JsonReader.Parse(text))));

        void GoOnFrom((ulong Decisions, double Owed, Call[] Calls) saved)
        {
            (decisions, owed) = (saved.Decisions, saved.Owed);
            Replay(saved.Calls.Where(call => Place(call) >= 0).ToArray());
        }

        /// <summary>Decides on the play whose win rate could be nearest the aim.</summary>
        int Best(PlayBeliefs now)
        {
            double aim = options.TargetShare + Correction * owed ?? OutOfReach;
            double[] ratings = Draws.Make(options.Seed, ++decisions, plays.Length)
                .Select((draw, at) => (Optimism + Jitter * draw) * Math.Sqrt(now.Covariance[at, at])
                    - Math.Abs(now.Rates[at] - aim) - options.Variety * now.RecentShares[at])
                .ToArray();
            return Array.IndexOf(ratings, ratings.Max());
        }

        PlayBeliefs BeliefsIn(string state) =>
            beliefs.TryGetValue(state, out PlayBeliefs known)
                ? known
                : beliefs[state] = new PlayBeliefs(plays);

        int Place(Call call) => Array.FindIndex(plays, play => play.Name == call.Play);

        void Learn(Call call)
        {
            (call.Result == null ? playing : calls).Add(call);
            if (call.Result is double result) BeliefsIn(call.State).Learn(Place(call), result);
        }

        /// <summary>Beliefs follow from the calls alone, so they outlive edits to plays.</summary>
        void Replay(Call[] kept)
        {
            calls.Clear();
            playing.Clear();
            beliefs.Clear();
            foreach (Call call in kept) Learn(call);
        }

        static double Clamp(double value, double low, double high) =>
            Math.Min(Math.Max(value, low), high);
    }
}
