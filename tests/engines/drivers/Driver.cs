// Answers each step of steps.json with the C# runtime.
#nullable disable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Fireteam;
using Fireteam.Internal;

static class Driver
{
    static Language language;
    static Team team;
    static Learner learner;
    static Playbook playbook;

    static void Main()
    {
        // Much of the world writes a half as 0,5.
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        culture.NumberFormat.NumberGroupSeparator = ".";
        CultureInfo.CurrentCulture = culture;
        foreach (Json step in JsonReader.Parse(File.ReadAllText("steps.json")).Items)
        {
            object answer;
            try
            {
                answer = Answer(step);
            }
            catch (Exception error) when (error is FireteamException || error is ArgumentException)
            {
                answer = new Dictionary<string, string> { ["error"] = error.Message };
            }
            Console.WriteLine("= " + Json.Write(answer));
        }
    }

    static string[] Names(Json list) => list.Items.Select(item => item.Text).ToArray();

    static object Answer(Json step)
    {
        switch (step["do"].Text)
        {
            case "language":
                language = new Language(
                    Names(step["actions"]), Names(step["choices"]), Names(step["conditions"]),
                    Names(step["numbers"]), (int)step["team_size"].Number);
                return null;
            case "load_team":
                team = Team.Load(step["path"].Text, language);
                return null;
            case "decide":
                return Decide(step);
            case "remove":
                team.Remove((int)step["agent"].Number);
                return null;
            case "clear":
                team.Clear();
                return null;
            default:
                return AskPlaybook(step);
        }
    }

    static object AskPlaybook(Json step)
    {
        string state = step["state"].Text, path = step["path"].Text;
        var options = new PlaybookOptions();
        foreach (Json option in step["options"].Items)
        {
            if (option.Key == "seed") options.Seed = (ulong)option.Number;
            if (option.Key == "target_share") options.TargetShare = option.Number;
            if (option.Key == "variety") options.Variety = option.Number;
        }
        switch (step["do"].Text)
        {
            case "load_playbook": playbook = Playbook.Load(path, language, options); break;
            case "parse_playbook":
                playbook = Playbook.Parse(EmbeddedPlaybook.Text, language, options);
                break;
            case "choose":
                team = playbook.Choose(state).Team;
                return playbook.Choose(state).Name;
            case "end_play": playbook.EndRound(step["result"].Number); break;
            case "win_rates":
                var rates = playbook.WinRates(state).Values;
                return new Dictionary<string, object> { ["rates"] = rates };
            case "save_playbook": playbook.Save(path); break;
            case "restore": playbook.Restore(path); break;
            default: return AskLearner(step);
        }
        return null;
    }

    static object AskLearner(Json step)
    {
        string state = step["state"].Text, path = step["path"].Text;
        double time = step["time"].Number, agents = step["agents"].Number;
        switch (step["do"].Text)
        {
            case "new_learner": learner = new Learner(Options(step["options"])); break;
            case "load_learner": learner = Learner.Load(path, Options(step["options"])); break;
            case "save": learner.Save(path); break;
            case "start": learner.Start(state, time); break;
            case "end_round": learner.EndRound(step["result"].Number, state); break;
            case "tell": learner.Tell(step["event"].Text, state, time); break;
            case "give_up": learner.GiveUp(time); break;
            case "set_team_size": learner.TeamSize = (int)agents; break;
            case "split": return learner.Split((int)agents).Values;
            case "best_split": return learner.BestSplit(state).Values;
            default: throw new InvalidOperationException(step["do"].Text);
        }
        return null;
    }

    /// <summary>Sets each field whose name is that of a given option.</summary>
    static LearnerOptions Options(Json given)
    {
        if (given.Kind == JsonKind.Null) return null;
        var options = new LearnerOptions();
        foreach (Json option in given.Items.Where(item => item.Kind != JsonKind.Null))
        {
            var field = typeof(LearnerOptions).GetFields()
                .Single(each => each.Name.ToLowerInvariant() == option.Key.Replace("_", ""));
            var members = option.Items;
            field.SetValue(options, option.Key switch
            {
                "roles" or "states" or "scoring" => Names(option),
                "events" or "least" or "most" =>
                    members.ToDictionary(m => m.Key, m => (int)m.Number),
                "first_split" => members.ToDictionary(m => m.Key, m => m.Number),
                "team_size" => (int)option.Number,
                "seed" => (ulong)option.Number,
                _ => (object)option.Number,
            });
        }
        return options;
    }

    static object Decide(Json step)
    {
        double[] sensors = Array.ConvertAll(
            Names(step["sensors"]), hex => BitConverter.ToDouble(Convert.FromHexString(hex)));
        Decision decision = team.Decide((int)step["agent"].Number, sensors, step["class"].Text);
        Array.Clear(sensors); // A decision must not depend on the array afterwards.
        string signature = language.Actions.First(each => Language.NameOf(each) == decision.Action);
        return Language.ArgumentsOf(signature)
            .Select((type, at) =>
                type == "number" ? decision.Number(at) : (object)decision.Choice(at))
            .Prepend(decision.Action);
    }
}
