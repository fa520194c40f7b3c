#nullable disable

namespace Fireteam
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Fireteam.Internal;

    /// <summary>
    /// Follows the game, and learns how to split the team among roles. It begins in the first
    /// state, at time 0. A call that throws a FireteamException changes nothing.
    /// </summary>
    /// <example><code>
    /// var options = new LearnerOptions { Roles = new[] { "tank", "archer" }, TeamSize = 5 };
    /// var learner = new Learner(options);
    /// int tanks = learner.Split()["tank"];
    /// learner.EndRound(won ? 1 : 0);
    /// </code></example>
    public sealed class Learner
    {
        internal readonly LearnerOptions Options;
        internal readonly Beliefs Beliefs;
        internal ulong Decisions;
        internal int StateIndex;
        internal double Since;
        internal double[] Shares;
        readonly RoleLimits limits;

        public Learner(LearnerOptions options)
        {
            Options = options.CheckedCopy();
            limits = new RoleLimits(Options);
            Beliefs = new Beliefs(Options);
            TeamSize = options.TeamSize;
            Start();
        }

        /// <summary>Set this when agents join or leave. Nothing that was learned is lost.</summary>
        public int TeamSize
        {
            get => Options.TeamSize;
            set
            {
                limits.RequireRoom(value);
                limits.RequireEnough(value);
                Options.TeamSize = value;
            }
        }

        /// <summary>The state that the game is in.</summary>
        public string State => Options.States[StateIndex];

        /// <summary>Reads a learner from JSON. It is in the middle of its match.</summary>
        /// <param name="text">What ToJson gave, or what any runtime or Python saved.</param>
        /// <param name="options">
        /// If given, these replace the saved ones, and must have the same roles and states.
        /// </param>
        public static Learner Parse(string text, LearnerOptions options = null) =>
            LearnerReader.Read(JsonReader.Parse(text), options);

        /// <summary>Reads a learner from a file, as Parse does from text.</summary>
        public static Learner Load(string path, LearnerOptions options = null) =>
            Files.Read(path, text => Parse(text, options));

        /// <summary>The learner as JSON, for a saved game of your own.</summary>
        public string ToJson() => LearnerWriter.Write(this);

        /// <summary>Writes that JSON to a file.</summary>
        public void Save(string path) => Files.Write(path, ToJson());

        /// <summary>Begins a new match with its own clock, and keeps what was learned.</summary>
        public void Start(string state = null, double time = 0)
        {
            int index = state == null ? 0 : Find(state);
            RequireTime(time, time);
            Beliefs.Waiting.Clear();
            Beliefs.Owed = 0;
            Enter(index, time);
        }

        /// <summary>Learns from a round, and chooses the next split.</summary>
        /// <param name="result">1 for a win, 0 for a loss, or any grade in between.</param>
        /// <param name="state">That of the next round. By default it stays the same.</param>
        public void EndRound(double result, string state = null)
        {
            if (!(result >= 0 && result <= 1))
                throw new FireteamException("result: should be from 0 (a loss) to 1 (a win)");
            var visit = new Visit { Result = result, Scores = true, IsGraded = true };
            EndVisit(visit, state, Since, tookEffect: true);
        }

        /// <summary>Learns from an event, and chooses a split for the new state.</summary>
        public void Tell(string happened, string state, double time)
        {
            if (!Options.Events.TryGetValue(happened, out int sign))
                throw new FireteamException($"unknown event '{happened}'");
            bool scores = Array.IndexOf(Options.Scoring, happened) >= 0;
            var visit = new Visit { Result = sign > 0 ? 1 : 0, Scores = scores };
            EndVisit(visit, state, time, tookEffect: time - Since >= Options.OrderDelay);
        }

        /// <summary>Counts a long wait for nothing against the split, and chooses again.</summary>
        public void GiveUp(double time) => EndVisit(new Visit(), State, time, tookEffect: true);

        /// <summary>How many should take each role now: of the team, or of so many.</summary>
        public Dictionary<string, int> Split(int? agents = null)
        {
            limits.RequireRoom(agents ?? TeamSize);
            return Named(Shares, agents ?? TeamSize);
        }

        /// <summary>The best split known for a state, by default the present one.</summary>
        public Dictionary<string, int> BestSplit(string state = null) =>
            Named(Best(Find(state ?? State)), TeamSize);

        void EndVisit(Visit visit, string state, double time, bool tookEffect)
        {
            visit.State = StateIndex;
            visit.NextState = Find(state ?? State);
            visit.TookEffect = tookEffect;
            RequireTime(time, Since);
            Beliefs.Learn(visit, limits.Deal(Shares, TeamSize));
            // An experiment under which nothing happens is held no longer.
            if (visit.Result == null) Decisions += Beliefs.Spell;
            Enter(visit.NextState, time);
        }

        void Enter(int state, double time)
        {
            Beliefs.StatedBest = null;
            (StateIndex, Since, Shares) = (state, time, Choose(state, ++Decisions));
        }

        double[] Best(int state) => Beliefs.StatedBest?[state] ?? Choose(state, 0);

        double[] Choose(int state, ulong decision) =>
            Beliefs.Judged > 0
                ? Terms.BestShares(Beliefs.Weigh(state, decision), limits, TeamSize)
                : Options.FirstShares();

        Dictionary<string, int> Named(double[] shares, int agents) =>
            Options.Roles.Zip(limits.Deal(shares, agents), (role, count) => (role, count))
                .ToDictionary(pair => pair.role, pair => pair.count);

        int Find(string state) => LearnerOptions.Find("state", state, Options.States);

        static void RequireTime(double time, double since)
        {
            if (double.IsNaN(time) || double.IsInfinity(time))
                throw new FireteamException("time: should be a finite number of seconds");
            if (time < since)
                throw new FireteamException(
                    $"time ran backwards, from {since} to {time}; for a new match, call Start");
        }
    }
}
