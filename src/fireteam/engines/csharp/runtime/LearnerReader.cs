#nullable disable

namespace Fireteam.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Reads a learner that any runtime saved, or that Python did.</summary>
    internal static class LearnerReader
    {
        const string Damaged = "this is not a saved learner, or it is damaged";

        public static Learner Read(Json file, LearnerOptions options)
        {
            file.CheckFormat(LearnerWriter.Format);
            Require(file["format"].Number >= 1);
            string kind = Text(file["learner"]);
            if (kind != "bayes")
                throw new FireteamException(
                    $"this is a '{kind}' learner, and only a 'bayes' one fits here");
            Learner saved;
            try
            {
                saved = Restored(file, ReadOptions(file));
            }
            catch (Exception error) when (error is FireteamException || error is ArgumentException)
            {
                throw new FireteamException(Damaged);
            }
            if (options == null) return saved;
            // The file is sound, so a fault from here on lies in the options.
            RequireSame("roles", saved.Options.Roles, options.Roles);
            RequireSame("states", saved.Options.States, options.States);
            return Restored(file, options);
        }

        /// <summary>What was learned is kept by position, so the order matters too.</summary>
        static void RequireSame(string what, string[] saved, string[] wanted)
        {
            if (!saved.SequenceEqual(wanted))
                throw new FireteamException(
                    $"it was saved with other {what}, or with them in another order");
        }

        static LearnerOptions ReadOptions(Json file)
        {
            Json game = file["game"], settings = file["settings"], first = file["first_split"];
            Json target = settings["target_share"];
            return new LearnerOptions
            {
                Roles = Items(game["roles"], Text),
                States = Items(game["states"], Text),
                Scoring = Items(game["scoring"], Text),
                Events = Members(game["events"], sign => Whole(sign, -1, 1)),
                OrderDelay = game["order_delay"].Number,
                TeamSize = Whole(file["team_size"]),
                Seed = Seed(file["seed"]),
                FirstSplit = first.Kind == JsonKind.Null ? null : Members(first, Bounded),
                Least = Limits(file["least"]),
                Most = Limits(file["most"]),
                TargetShare = target.Kind == JsonKind.Null ? (double?)null : target.Number,
                Memory = settings["memory"].Number,
                Credit = settings["credit"].Number,
                Exploration = settings["exploration"].Number,
                Variety = settings["variety"].Number,
                Curvature = settings["curvature"].Number,
                SignWeight = settings["sign_weight"].Number,
            };
        }

        static Learner Restored(Json file, LearnerOptions options)
        {
            int roles = options.Roles.Length;
            var learner = new Learner(options)
            {
                Decisions = (ulong)Count(file["decisions"]),
                StateIndex = LearnerOptions.Find("state", Text(file["state"]), options.States),
                Since = Number(file["since"], double.MinValue, double.MaxValue),
                Shares = Shares(file["shares"], roles),
            };
            if (IsGiven(file["learned"]["chain"])) ReadOldSums(file["learned"], learner);
            else ReadBeliefs(file["learned"], learner.Beliefs, roles);
            return learner;
        }

        static void ReadOldSums(Json stored, Learner learner)
        {
            int states = learner.Options.States.Length, size = 1 + 2 * learner.Options.Roles.Length;
            double[] Row(Json row) => Items(row, Sum, size);
            var sums = new OldSums
            {
                Chain = Items(stored["chain"], row => Items(row, Count, states + 2), states),
                Products = Items(stored["products"], rows => Items(rows, Row, size), states),
                Credits = Items(stored["credits"], Row, states),
                Stalls = Items(stored["stalls"], Row, states),
            };
            sums.Fill(learner.Beliefs, learner.Options);
            learner.Beliefs.Owed =
                Math.Min(Math.Max(Sum(stored["owed"]), -Beliefs.MostOwed), Beliefs.MostOwed);
        }

        static void ReadBeliefs(Json stored, Beliefs beliefs, int roles)
        {
            int states = beliefs.Values.Length, size = beliefs.Prior.Length;
            beliefs.Regressions =
                Items(stored["regressions"], each => ReadRegression(each, size), states);
            if (states > 1) beliefs.Shared = ReadRegression(stored["shared"], size);
            beliefs.Values = Items(stored["values"], Share, states);
            beliefs.Visits = Items(stored["visits"], Count, states);
            beliefs.Waiting.AddRange(
                Items(stored["waiting"], each => ReadWaiting(each, states, roles)));
            Require(beliefs.Waiting.Count < Beliefs.Horizon);
            beliefs.Judged = Count(stored["judged"]);
            beliefs.Variance = Number(stored["variance"], 0, 1e12);
            beliefs.Slump = Bounded(stored["slump"]);
            beliefs.Form = Share(stored["form"]);
            beliefs.Owed = Bounded(stored["owed"]);
            if (IsGiven(stored["holding"])) ReadHolding(stored["holding"], beliefs.Holding);
            if (IsGiven(stored["best"]))
                beliefs.StatedBest = Items(stored["best"], each => Shares(each, roles), states);
        }

        static void ReadHolding(Json stored, Holding holding)
        {
            holding.Regression = ReadRegression(stored["regression"], holding.Prior.Length);
            holding.Usual = Items(stored["usual"], Bounded, holding.Usual.Length);
            holding.Visits = Items(stored["visits"], Count, holding.Usual.Length);
            holding.Claimed = Count(stored["claimed"]);
            holding.Confirmed = Sum(stored["confirmed"]);
        }

        static Regression ReadRegression(Json stored, int size)
        {
            var regression = new Regression(size)
            {
                Results = Items(stored["results"], Bounded, size),
                Stalls = Items(stored["stalls"], Bounded, size),
                Covariance = Items(stored["covariance"], row => Items(row, Bounded, size), size),
            };
            Require(regression.IsSound());
            return regression;
        }

        static WaitingVisit ReadWaiting(Json stored, int states, int roles)
        {
            Require(stored["stalled"].Kind == JsonKind.Boolean);
            return new WaitingVisit
            {
                State = Whole(stored["state"], 0, states - 1),
                Shares = Shares(stored["shares"], roles),
                Result = Bounded(stored["result"]),
                Stalled = stored["stalled"].Text == "true",
                Claim = Share(stored["claim"]),
                Forecasts =
                    IsGiven(stored["forecasts"]) ? Items(stored["forecasts"], Bounded, 2) : null,
            };
        }

        static double[] Shares(Json list, int roles)
        {
            double[] shares = Items(list, Share, roles);
            Require(Math.Abs(shares.Sum() - 1) < 1e-9);
            return shares;
        }

        /// <summary>One too large for 64 bits becomes a smaller one with the same draws.</summary>
        static ulong Seed(Json number)
        {
            Require(number.Kind == JsonKind.Number && number.Text.All(char.IsDigit));
            if (ulong.TryParse(number.Text, out ulong seed)) return seed;
            return number.Text.Aggregate(
                0UL, (rest, digit) => (rest * 10 + digit - '0') % Draws.Modulus);
        }

        static T[] Items<T>(Json list, Func<Json, T> read, int? count = null)
        {
            Require(list.Kind == JsonKind.Array && (count == null || list.Items.Count == count));
            return list.Items.Select(read).ToArray();
        }

        static Dictionary<string, T> Members<T>(Json members, Func<Json, T> read)
        {
            Require(members.Kind == JsonKind.Object);
            return members.Items.ToDictionary(item => item.Key, read);
        }

        static Dictionary<string, int> Limits(Json limits) =>
            IsGiven(limits) ? Members(limits, each => Whole(each)) : new Dictionary<string, int>();

        static bool IsGiven(Json value) => value.Kind != JsonKind.Null;

        static string Text(Json value)
        {
            Require(value.Kind == JsonKind.String);
            return value.Text;
        }

        static double Number(Json value, double low, double high)
        {
            Require(value.Number >= low && value.Number <= high);
            return value.Number;
        }

        static int Whole(Json value, int low = 0, int high = 10_000)
        {
            Require(value.Number % 1 == 0);
            return (int)Number(value, low, high);
        }

        static double Share(Json value) => Number(value, 0, 1);

        static double Count(Json value) => Number(value, 0, 1e15);

        static double Sum(Json value) => Number(value, -1e15, 1e15);

        static double Bounded(Json value) => Number(value, -1e6, 1e6);

        static void Require(bool sound)
        {
            if (!sound) throw new FireteamException(Damaged);
        }
    }
}
