#nullable disable

namespace Fireteam.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Members = System.Collections.Generic.Dictionary<string, object>;

    /// <summary>A play that was called in a state. It has no result until its round ends.</summary>
    internal sealed class Call
    {
        public string State, Play;
        public double? Result;
    }

    /// <summary>Reads a playbook, and reads and writes what its learner has learned.</summary>
    internal static class PlaybookFiles
    {
        const int Format = 1, MaxPlays = 32, MaxOpponents = 256;
        const string NotAPlaybook =
            "this is not a playbook, or it is damaged; write one with fireteam export";
        const string NotSaved = "this is not a saved playbook learner, or it is damaged";

        public static Play[] ReadPlays(Json file, Language language)
        {
            List<Json> entries = Items(file["plays"], NotAPlaybook);
            file.CheckFormat(Format);
            int opponents = Items(file["opponents"], NotAPlaybook).Count;
            Require(file["format"].Number >= 1 && opponents <= MaxOpponents, NotAPlaybook);
            Require(entries.Count >= 1 && entries.Count <= MaxPlays, NotAPlaybook);
            var plays = new List<Play>();
            foreach (Json entry in entries)
            {
                string name = Text(entry["name"], NotAPlaybook);
                var wins = Items(entry["wins"], NotAPlaybook).Select(it => Share(it, NotAPlaybook));
                double?[] shares = wins.ToArray();
                Require(name != "" && shares.Length == opponents, NotAPlaybook);
                try
                {
                    Require(plays.All(play => play.Name != name), "it is there twice");
                    var team = new Team(entry["team"], language, language.TeamSize);
                    plays.Add(new Play(name, entry["about"].Text ?? "", team, shares));
                }
                catch (FireteamException error)
                {
                    throw new FireteamException($"play '{name}': {error.Message}");
                }
            }
            return plays.ToArray();
        }

        public static (double Low, double Width)? ReadScoreRange(Json file)
        {
            if (file["score_range"].Kind == JsonKind.Null) return null;
            List<Json> ends = Items(file["score_range"], NotAPlaybook);
            double width = ends.Count == 2 ? ends[1].Number - ends[0].Number : 0;
            Require(width > 0 && !double.IsInfinity(width), NotAPlaybook);
            return (ends[0].Number, width);
        }

        public static (ulong Decisions, double Owed, Call[] Calls) ReadSaved(Json file)
        {
            Require(file["learner"].Text == "playbook", NotSaved);
            file.CheckFormat(Format);
            double decisions = file["decisions"].Number, owed = file["owed"].Number;
            Require(file["format"].Number >= 1 && Math.Abs(owed) <= Playbook.MostOwed, NotSaved);
            Require(decisions >= 0 && decisions <= 1e15 && decisions % 1 == 0, NotSaved);
            var calls = Items(file["calls"], NotSaved).Select(entry => new Call
            {
                State = Text(entry["state"], NotSaved),
                Play = Text(entry["play"], NotSaved),
                Result = Share(entry["result"], NotSaved),
            });
            return ((ulong)decisions, owed, calls.ToArray());
        }

        public static string WriteSaved(ulong decisions, double owed, IEnumerable<Call> calls) =>
            Json.Write(new Members
            {
                ["format"] = Format,
                ["learner"] = "playbook",
                ["decisions"] = decisions,
                ["owed"] = owed,
                ["calls"] = calls.Select(call => new Members
                {
                    ["state"] = call.State,
                    ["play"] = call.Play,
                    ["result"] = call.Result,
                }),
            }) + "\n";

        static List<Json> Items(Json list, string fault) =>
            list.Kind == JsonKind.Array ? list.Items : throw new FireteamException(fault);

        static string Text(Json value, string fault) =>
            value.Kind == JsonKind.String ? value.Text : throw new FireteamException(fault);

        static double? Share(Json value, string fault)
        {
            if (value.Kind == JsonKind.Null) return null;
            Require(value.Number >= 0 && value.Number <= 1, fault);
            return value.Number;
        }

        static void Require(bool sound, string fault)
        {
            if (!sound) throw new FireteamException(fault);
        }
    }
}
