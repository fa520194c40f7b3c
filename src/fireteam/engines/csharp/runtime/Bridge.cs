// This is compiled only if FIRETEAM_BRIDGE is defined, so a game that you ship has none of it.
#if FIRETEAM_BRIDGE
#nullable disable

namespace Fireteam
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;
    using System.Text;
    using System.Threading.Tasks;
    using Fireteam.Internal;

    /// <summary>Lets fireteam have this game play the teams that it wants scored.</summary>
    /// <example><code>
    /// var bridge = new Bridge(language);
    /// while (bridge.Next()) bridge.Finish(Play(bridge.Team, bridge.Seed));
    /// </code></example>
    public sealed class Bridge
    {
        // An engine may point Console at its own log, so this uses the streams themselves.
        readonly TextReader input = new StreamReader(Console.OpenStandardInput());
        readonly Stream output = Console.OpenStandardOutput();
        readonly Language language;
        double id;
        Team opponent;
        bool ignoresOpponent, isPlaying;
        /// <summary>The line that another thread is reading for Poll, or null.</summary>
        Task<string> awaited;

        /// <summary>Tells fireteam which words the game has, and that it is ready.</summary>
        public Bridge(Language language)
        {
            this.language = language;
            var hello = new Dictionary<string, object>
            {
                ["type"] = "hello",
                ["protocol"] = 1,
                ["features"] = new[] { "trace", "opponent", "memory" },
                ["actions"] = language.Actions,
                ["choices"] = language.Choices,
                ["conditions"] = language.Conditions,
                ["numbers"] = language.Numbers,
            };
            if (language.TeamSize > 0) hello["team_size"] = language.TeamSize;
            Send(hello);
        }

        /// <summary>Whether fireteam started this program.</summary>
        public static bool Wanted => Environment.GetEnvironmentVariable("FIRETEAM_BRIDGE") == "1";

        /// <summary>The team to play.</summary>
        public Team Team { get; private set; }

        /// <summary>The other side's team, or null if game.toml has no opponent.</summary>
        public Team Opponent
        {
            get
            {
                ignoresOpponent = false;
                return opponent;
            }
        }

        /// <summary>How many agents play.</summary>
        public int TeamSize { get; private set; }

        /// <summary>Take all that is random from this. Keep nothing from the last game.</summary>
        public int Seed { get; private set; }

        /// <summary>If true, a person is watching, so play at normal speed.</summary>
        public bool Watch { get; private set; }

        /// <summary>Whether fireteam has no more games, so that the program should exit.</summary>
        public bool Ended { get; private set; }

        /// <summary>Waits to be asked for a game. When this gives false, exit.</summary>
        public bool Next()
        {
            if (Ended) return false;
            string line = awaited == null ? input.ReadLine() : awaited.GetAwaiter().GetResult();
            awaited = null;
            isPlaying = line != null && Accept(line);
            Ended = !isPlaying;
            return isPlaying;
        }

        /// <summary>Whether a game is to begin. It never waits, so call it each frame.</summary>
        /// <example><code>
        /// if (bridge.Poll()) StartGame(bridge.Team, bridge.Seed);
        /// if (bridge.Ended) Quit();
        /// </code></example>
        public bool Poll()
        {
            if (Ended || isPlaying) return false;
            awaited ??= Task.Factory.StartNew(input.ReadLine, TaskCreationOptions.LongRunning);
            return awaited.IsCompleted && Next();
        }

        bool Accept(string line)
        {
            try
            {
                Json request = JsonReader.Parse(line);
                double seed = request["seed"].Number, size = request["team_size"].Number;
                id = request["id"].Number;
                if (request["type"].Text != "play" || double.IsNaN(id) ||
                    !(seed >= 0 && seed <= int.MaxValue && size >= 1 && size <= 1e6))
                    throw new FireteamException("this is not a request to play");
                (Seed, TeamSize, Watch) = ((int)seed, (int)size, request["watch"].Text == "true");
                Team = new Team(request["team"], language, TeamSize);
                opponent = ReadOpponent(request["opponent"]);
                ignoresOpponent = opponent != null;
                double most = Math.Min(request["trace"].Number, int.MaxValue);
                bool replay = request["replay"].Text == "true";
                if (most >= 1)
                    Team.Trace = new DecisionSample(language, (int)most, opponent, replay);
                if (opponent != null) opponent.Trace = Team.Trace;
                return true;
            }
            catch (FireteamException error)
            {
                SendError(error.Message);
                return false;
            }
        }

        /// <summary>Reports how the game went.</summary>
        /// <param name="score">A finite number. Higher is better.</param>
        /// <param name="measures">Other finite numbers, with the same names in every game.</param>
        public void Finish(double score, Dictionary<string, double> measures = null)
        {
            isPlaying = false;
            measures ??= new Dictionary<string, double>();
            foreach (var pair in measures.Append(new KeyValuePair<string, double>("score", score)))
            {
                if (!double.IsNaN(pair.Value) && !double.IsInfinity(pair.Value)) continue;
                SendError($"'{pair.Key}' should be a finite number, not {pair.Value}");
                return;
            }
            if (ignoresOpponent)
            {
                SendError("game.toml has an opponent, and the game never asked for it; " +
                    "play the team that Bridge.Opponent gives");
                return;
            }
            var result = new Dictionary<string, object>
            {
                ["type"] = "result",
                ["id"] = id,
                ["score"] = score,
                ["measures"] = measures,
                ["branches"] = Team.Trees.Select(tree => tree.Actions().Select(act => act.Fired)),
            };
            Team.Trace?.AddTo(result);
            Send(result);
        }

        Team ReadOpponent(Json team)
        {
            try
            {
                return team.Kind == JsonKind.Object ? new Team(team, language, TeamSize) : null;
            }
            catch (FireteamException error)
            {
                throw new FireteamException($"opponent: {error.Message}");
            }
        }

        void SendError(string message) =>
            Send(new Dictionary<string, object> { ["type"] = "error", ["message"] = message });

        void Send(Dictionary<string, object> message)
        {
            byte[] line = Encoding.ASCII.GetBytes($"@fireteam {Json.Write(message)}\n");
            output.Write(line, 0, line.Length);
            output.Flush();
        }
    }
}
#endif
