#nullable disable

namespace Fireteam.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>A stay in a state under one split.</summary>
    internal struct Visit
    {
        public int State, NextState;
        /// <summary>This is from 0 for a bad event to 1 for a good, or null if given up.</summary>
        public double? Result;
        public bool Scores, IsGraded, TookEffect;
    }

    /// <summary>A visit whose result is still adding up.</summary>
    internal sealed class WaitingVisit
    {
        public int State;
        public double[] Shares;
        public double Result;
        public bool Stalled;
        /// <summary>Its share of the next surprise.</summary>
        public double Claim;
        /// <summary>These foretold its result, less a half: by its state, and if held.</summary>
        public double[] Forecasts;
    }

    /// <summary>
    /// What the learner believes, and how it chooses: a Bayesian bandit over splits. For each
    /// state, a regression relates the terms of a split to its result, which is the lambda-return
    /// of temporal-difference learning (Sutton, 1988). It explores by randomised priors (Osband,
    /// Aslanides and Cassirer, 2018). This follows BayesLearner in fireteam, step for step.
    /// </summary>
    internal sealed class Beliefs
    {
        /// <summary>A visit waits for at most this many events before it is judged.</summary>
        public const int Horizon = 4;
        // An experiment with a held split lasts this many decisions, so that its orders can work.
        public const ulong Spell = 12;
        // Running means of values and of errors reach back over about this many visits.
        const double Span = 50;
        // A lead of this many points over the target calls for the weakest play, a lag the best.
        const double FullCorrection = 2;
        // More is written off, so a spell out of reach of the target is not repaid in full.
        public const double MostOwed = 6;

        // There is one for each state. With several states, Shared learns what holds in all.
        public Regression[] Regressions;
        public Regression Shared;
        public readonly Holding Holding;
        // For each state, the chance that we score next, and how many visits have ended there.
        public double[] Values, Visits;
        public List<WaitingVisit> Waiting = new List<WaitingVisit>();
        public double Judged; // How many visits have been judged.
        public double Variance = 0.25; // The mean square of the errors in foreseeing them.
        public double Slump; // How far the last few have fallen short, in deviations.
        public double Form = 0.5; // Our share of the last few points.
        public double Owed; // The points by which we are behind the target.
        // A loaded file may give each state's best split, which holds until the next decision.
        public double[][] StatedBest;
        public readonly double[] Prior;

        readonly LearnerOptions options;

        public Beliefs(LearnerOptions options)
        {
            this.options = options;
            Prior = Terms.Prior(options.FirstShares(), options.Curvature);
            Regressions = Array.ConvertAll(options.States, _ => new Regression(Prior.Length));
            if (Regressions.Length > 1) Shared = new Regression(Prior.Length);
            Holding = new Holding(Regressions.Length, Prior);
            Values = Array.ConvertAll(options.States, _ => 0.5);
            Visits = new double[Values.Length];
        }

        /// <summary>Takes in a visit, during which the roles had these counts.</summary>
        public void Learn(Visit visit, int[] counts)
        {
            double agents = counts.Sum(), expected = Values[visit.State];
            double surprise = visit.Result is double result ? Surprise(visit, result) : 0;
            // Where every event scores and orders work at once, each visit is a round of its own.
            bool isRound = visit.IsGraded ||
                (options.Scoring.Length == options.Events.Count && options.OrderDelay == 0);
            // If the new orders never arrived, the split before them was still in force.
            if (Waiting.Count > 0 && !visit.TookEffect) Waiting.Last().Result += surprise / 2;
            foreach (WaitingVisit waiting in Waiting)
            {
                waiting.Result += waiting.Claim * surprise;
                waiting.Claim *= options.Credit;
            }
            if (visit.TookEffect && agents > 0)
            {
                double[] shares = Array.ConvertAll(counts, count => count / agents);
                Waiting.Add(new WaitingVisit
                {
                    State = visit.State,
                    Shares = shares,
                    Result = expected + surprise,
                    Stalled = visit.Result == null,
                    // Later events are mostly the doing of later splits, so they count for half.
                    Claim = options.Credit / 2,
                    Forecasts = isRound ? null : Foretell(visit.State, Terms.Of(shares)),
                });
            }
            while (Waiting.Count > (isRound ? 0 : Horizon - 1))
            {
                Judge(Waiting[0], isRound);
                Waiting.RemoveAt(0);
            }
        }

        /// <summary>The weights to choose by. Decision 0 has no experiment or target.</summary>
        public double[] Weigh(int state, ulong decision)
        {
            Regression regression = Regressions[state];
            bool isAiming = decision > 0 && options.TargetShare != null;
            // What is owed settles at whatever effort holds the target, against any opponent.
            double effort = isAiming ? Clamp(Owed / FullCorrection, 1) : 1;
            // A team that is getting what it wants has little to gain by experiments.
            double need = Math.Pow(2 * (effort >= 0 ? 1 - Form : Form), 3);
            need += isAiming ? 0.5 : Judged / (Judged + 100);
            if (decision == 0) need = 0;
            bool isSlow = options.OrderDelay > 0;
            // A target may call for a split unlike any that was tried, so it is sought more boldly.
            ulong spell = decision / Spell;
            double[] shift = Experiment(isSlow && !isAiming ? spell : decision, need, lean: 0.7);
            double[] weights = Aim(regression, PriorNow(), Prior, effort, shift);
            shift = Experiment(spell, isAiming ? need : Math.Min(decision, 1), lean: 1.2);
            double[] ifHeld = Aim(Holding.Regression, Holding.Prior, Holding.Prior, effort, shift);
            double trust = Holding.TrustInStates(isSlow);
            // A split that is sure to be given up counts as half a point worse than its results.
            for (int at = 0; at < weights.Length; at++)
                weights[at] =
                    trust * weights[at] + (1 - trust) * ifHeld[at] - 0.5 * regression.Stalls[at];
            return weights;
        }

        /// <summary>A shift of the prior mean. It leans to plain splits, which tell more.</summary>
        double[] Experiment(ulong draw, double need, double lean)
        {
            double width = 0.4 * options.Exploration * need / Math.Sqrt(options.Roles.Length);
            double[] draws = Draws.Make(options.Seed, draw, Prior.Length);
            draws[Terms.Mixing] -= lean;
            return Array.ConvertAll(draws, each => width * each);
        }

        /// <summary>An effort of 1 seeks the best split, -1 the worst, and 0 the first.</summary>
        static double[] Aim(
            Regression regression, double[] prior, double[] first, double effort, double[] shift)
        {
            double[] weights =
                regression.Spread(prior.Select((mean, at) => effort * mean + shift[at]).ToArray());
            for (int at = 0; at < weights.Length; at++)
                weights[at] += effort * regression.Results[at] + (1 - Math.Abs(effort)) * first[at];
            return weights;
        }

        double[] Foretell(int state, double[] terms) =>
            new[] { Regressions[state].Predict(terms, PriorNow()), Holding.Forecast(state, terms) };

        /// <summary>Notes how a visit ended, and gives how much better than expected.</summary>
        double Surprise(Visit visit, double result)
        {
            double after = result, bonus = 0;
            if (visit.Scores)
            {
                Form += 0.2 * (result - Form);
                if (options.TargetShare is double target)
                    Owed = Clamp(Owed + target - result, MostOwed);
            }
            else
            {
                after = Values[visit.NextState];
                bonus = options.SignWeight * (result - 0.5);
            }
            double change = after - Values[visit.State];
            Visits[visit.State]++;
            Values[visit.State] += change / Math.Min(Visits[visit.State] + 2, Span);
            return change + bonus;
        }

        void Judge(WaitingVisit visit, bool isRound)
        {
            Regression regression = Regressions[visit.State];
            double[] terms = Terms.Of(visit.Shares);
            double variance = Variance + 0.008, result = visit.Result - 0.5;
            double error = result - regression.Predict(terms, PriorNow());
            double kept = 1 - 1 / options.Memory;
            // A run of poor rounds suggests that the opponent has changed, so more is forgotten.
            // Results that share their events err together, so they cannot raise this alarm.
            if (isRound)
            {
                Slump += (Clamp(-error / Math.Sqrt(variance), 2) - Slump) / 8;
                kept /= 1 + 4 * Math.Max(Slump - 0.55, 0);
            }
            else
            {
                if (visit.Forecasts != null)
                    Holding.Compare(visit.Forecasts, result, variance, options.Memory);
                Holding.Learn(visit.State, terms, result, variance, options.Memory);
                // A visit that shares its events with others tells less than a round does.
                if (!visit.Stalled) variance *= 2;
            }
            regression.Observe(terms, result, visit.Stalled ? 1 : 0, 0.65 * variance);
            regression.Fade(kept);
            Shared?.Observe(terms, result, 0, 0.4 * variance);
            Shared?.Fade(kept);
            Judged++;
            Variance += (error * error - Variance) / Math.Min(Judged + 3, Span);
        }

        /// <summary>The prior mean of any one state, which includes what holds in all.</summary>
        double[] PriorNow()
        {
            double share = 1 / (1 + 1.5 * options.Variety);
            return Prior.Select((mean, at) => mean + (Shared?.Results[at] ?? 0) * share).ToArray();
        }

        static double Clamp(double value, double limit) => Math.Min(Math.Max(value, -limit), limit);
    }
}
