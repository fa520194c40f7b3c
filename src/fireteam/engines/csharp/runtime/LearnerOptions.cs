#nullable disable

namespace Fireteam
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Fireteam.Internal;

    /// <summary>What a learner is told. A game of plain rounds needs Roles and TeamSize.</summary>
    public sealed class LearnerOptions
    {
        /// <summary>What an agent can be told to be.</summary>
        public string[] Roles = { };
        public int TeamSize;
        public ulong Seed;

        /// <summary>The situations that may want different splits.</summary>
        public string[] States = { "round" };
        /// <summary>Each event's sign: +1 if it is good for our team, and -1 if bad.</summary>
        public Dictionary<string, int> Events =
            new Dictionary<string, int> { ["win"] = 1, ["loss"] = -1 };
        /// <summary>The events that score a point, for us or for them.</summary>
        public string[] Scoring = { "win", "loss" };
        /// <summary>How many seconds a split takes to reach the agents.</summary>
        public double OrderDelay;

        /// <summary>The agents, or any weights, for each role in the first round.</summary>
        public Dictionary<string, double> FirstSplit;
        /// <summary>The fewest and the most agents that some roles may have.</summary>
        public Dictionary<string, int> Least = new Dictionary<string, int>(),
            Most = new Dictionary<string, int>();

        /// <summary>The share of the points to aim for, or null for all it can get.</summary>
        public double? TargetShare;
        /// <summary>These are the settings of fireteam's bayes learner.</summary>
        public double Memory = 500, Credit = 0.94, Exploration = 1.41, Variety = 0.35,
            Curvature = 0.1, SignWeight = 0.43;

        /// <summary>Each setting's name in a saved file, its value and its range.</summary>
        internal (string Name, double? Value, double Low, double High)[] Settings => new[]
        {
            ("memory", Memory, 2, 1e9),
            ("credit", Credit, 0, 0.99),
            ("exploration", Exploration, 0, 100),
            ("variety", Variety, 0.01, 100),
            ("curvature", Curvature, 0.01, 100),
            ("sign_weight", SignWeight, 0, 100),
            ("target_share", TargetShare, 0.0, 1.0),
        };

        /// <summary>A copy that the caller cannot change afterwards.</summary>
        internal LearnerOptions CheckedCopy()
        {
            var copy = (LearnerOptions)MemberwiseClone();
            copy.Roles = CheckedNames("roles", Roles, 12);
            copy.States = CheckedNames("states", States, 64);
            copy.Scoring = CheckedNames("scoring", Scoring, 64);
            string[] events = CheckedNames("events", Events.Keys, 64);
            foreach (string name in Scoring) Find("event", name, events);
            foreach (string name in events.Where(name => Events[name] != 1 && Events[name] != -1))
                throw new FireteamException($"events: the sign of '{name}' should be +1 or -1");
            if (!(OrderDelay >= 0 && OrderDelay <= double.MaxValue))
                throw new FireteamException("order_delay: should be 0 or more seconds");
            foreach (var (name, value, low, high) in Settings)
                if (value != null && !(value >= low && value <= high))
                    throw new FireteamException($"{name}: should be from {low} to {high}");
            copy.Events = new Dictionary<string, int>(Events);
            copy.FirstSplit = ByRole(FirstSplit);
            copy.Least = ByRole(Least) ?? new Dictionary<string, int>();
            copy.Most = ByRole(Most) ?? new Dictionary<string, int>();
            return copy;
        }

        /// <summary>Each role's share in the first split or, without one, the even split.</summary>
        internal double[] FirstShares()
        {
            if (FirstSplit == null) return Array.ConvertAll(Roles, _ => 1.0 / Roles.Length);
            double total = FirstSplit.Values.Sum();
            if (!(total > 0) || FirstSplit.Values.Any(weight => weight < 0 || weight > 10_000))
                throw new FireteamException(
                    "first_split: give each role from 0 to 10,000, and some to at least one");
            return Array.ConvertAll(
                Roles, role => FirstSplit.TryGetValue(role, out double own) ? own / total : 0);
        }

        internal static int Find(string kind, string name, string[] known)
        {
            int index = Array.IndexOf(known, name);
            return index >= 0 ? index : throw new FireteamException($"unknown {kind} '{name}'");
        }

        Dictionary<string, T> ByRole<T>(Dictionary<string, T> numbers)
        {
            if (numbers == null) return null;
            foreach (string role in numbers.Keys) Find("role", role, Roles);
            return new Dictionary<string, T>(numbers);
        }

        static string[] CheckedNames(string what, IEnumerable<string> given, int most)
        {
            string[] names = given.ToArray();
            if (names.Length < 1 || names.Length > most)
                throw new FireteamException(
                    $"{what}: there should be from 1 to {most}, not {names.Length}");
            if (names.Any(string.IsNullOrEmpty))
                throw new FireteamException($"{what}: should be a list of names");
            foreach (var same in names.GroupBy(name => name).Where(same => same.Count() > 1))
                throw new FireteamException($"{what}: '{same.Key}' is there twice");
            return names;
        }
    }
}
