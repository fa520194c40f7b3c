#nullable disable

namespace Fireteam.Internal
{
    using System.Linq;
    using Members = System.Collections.Generic.Dictionary<string, object>;

    /// <summary>Writes a learner as the same JSON that Python's save does.</summary>
    internal static class LearnerWriter
    {
        public const int Format = 2;

        public static string Write(Learner learner)
        {
            LearnerOptions options = learner.Options;
            return Json.Write(new Members
            {
                ["format"] = Format,
                ["learner"] = "bayes",
                ["game"] = new Members
                {
                    ["states"] = options.States,
                    ["events"] = options.Events,
                    ["scoring"] = options.Scoring,
                    ["roles"] = options.Roles,
                    ["order_delay"] = options.OrderDelay,
                },
                ["settings"] = options.Settings.ToDictionary(each => each.Name, each => each.Value),
                ["first_split"] = options.FirstSplit,
                ["least"] = options.Least,
                ["most"] = options.Most,
                ["team_size"] = options.TeamSize,
                ["seed"] = options.Seed,
                ["decisions"] = learner.Decisions,
                ["state"] = learner.State,
                ["since"] = learner.Since,
                ["shares"] = learner.Shares,
                ["learned"] = Stored(learner.Beliefs),
            }) + "\n";
        }

        static Members Stored(Beliefs beliefs)
        {
            var stored = new Members
            {
                ["regressions"] = beliefs.Regressions.Select(Stored),
                ["shared"] = beliefs.Shared == null ? null : Stored(beliefs.Shared),
                ["values"] = beliefs.Values,
                ["visits"] = beliefs.Visits,
                ["waiting"] = beliefs.Waiting.Select(Stored),
                ["judged"] = beliefs.Judged,
                ["variance"] = beliefs.Variance,
                ["slump"] = beliefs.Slump,
                ["form"] = beliefs.Form,
                ["owed"] = beliefs.Owed,
            };
            if (beliefs.Holding.Visits.Sum() > 0) stored["holding"] = Stored(beliefs.Holding);
            if (beliefs.StatedBest != null) stored["best"] = beliefs.StatedBest;
            return stored;
        }

        static Members Stored(Holding holding) => new Members
        {
            ["regression"] = Stored(holding.Regression),
            ["usual"] = holding.Usual,
            ["visits"] = holding.Visits,
            ["claimed"] = holding.Claimed,
            ["confirmed"] = holding.Confirmed,
        };

        static Members Stored(Regression regression) => new Members
        {
            ["results"] = regression.Results,
            ["stalls"] = regression.Stalls,
            ["covariance"] = regression.Covariance,
        };

        static Members Stored(WaitingVisit visit)
        {
            var stored = new Members
            {
                ["state"] = visit.State,
                ["shares"] = visit.Shares,
                ["result"] = visit.Result,
                ["stalled"] = visit.Stalled,
                ["claim"] = visit.Claim,
            };
            if (visit.Forecasts != null) stored["forecasts"] = visit.Forecasts;
            return stored;
        }
    }
}
