#nullable disable

namespace Fireteam
{
    using System;
    using System.Linq;
    using Fireteam.Internal;

    /// <summary>A tree for each agent or class, or one for all, from export --to json.</summary>
    /// <example><code>
    /// var language = new Language(new[] { "wait", "fight" }, numbers: new[] { "health" });
    /// Team team = Team.Load("team.json", language);
    /// string action = team.Decide(1, new[] { 80.0 }).Action;
    /// </code></example>
    public sealed class Team
    {
        const int Format = 1;

        internal readonly Node[] Trees;
        /// <summary>It is null if the trees have no words for memory.</summary>
        internal readonly Memory Memory;
        readonly string[] classes;
        readonly int size, sensorCount;
        readonly double[] widened;
#if FIRETEAM_BRIDGE
        internal DecisionSample Trace;
#endif

        internal Team(Json file, Language language, int teamSize)
        {
            Json trees = file["trees"];
            int count = trees.Items.Count;
            if (trees.Kind == JsonKind.Array) file.CheckFormat(Format);
            if (trees.Kind != JsonKind.Array || count == 0 || !(file["format"].Number >= 1))
                throw new FireteamException(
                    "this is not a team; write one with fireteam export --to json");
            if (teamSize > 0 && count != 1 && count != teamSize)
                throw new FireteamException(
                    $"there are {count} trees for a team of {teamSize}; " +
                    "give one for each agent, or one for all");
            size = count > 1 ? count : teamSize > 1 ? teamSize : int.MaxValue;
            classes = file["classes"].Items.Take(count).Select(name => name.Text).ToArray();
            if (file["memory"].Text == "true") Memory = new Memory(language);
            sensorCount = language.Conditions.Length + language.Numbers.Length;
            widened = new double[sensorCount];
            Trees = new Node[count];
            var reader = new TreeReader(language, Memory);
            for (int index = 0; index < count; index++)
            {
                try
                {
                    Trees[index] = reader.Read(trees.Items[index]);
                }
                catch (FireteamException error)
                {
                    throw new FireteamException($"tree {index + 1}: {error.Message}");
                }
            }
        }

        /// <summary>Reads a team from JSON, such as the text of an asset.</summary>
        /// <exception cref="FireteamException">It is damaged, or does not fit the game.</exception>
        public static Team Parse(string text, Language language) =>
            new Team(JsonReader.Parse(text), language, language.TeamSize);

        /// <summary>Reads a team from a file, as Parse does from text.</summary>
        public static Team Load(string path, Language language) =>
            Files.Read(path, text => Parse(text, language));

        /// <summary>Gives the game's time, in any unit, for a trace of what follows.</summary>
        public void SetTime(double time)
        {
#if FIRETEAM_BRIDGE
            if (Trace != null) Trace.Time = time;
#endif
        }

        /// <summary>Says where an agent is, for a replay's map.</summary>
        /// <param name="number">Its number, or that of another thing among its kind.</param>
        /// <param name="x">Its place from left to right, in any unit.</param>
        /// <param name="y">Its place from top to bottom.</param>
        /// <param name="kind">What it is, such as "enemy", if it is not one of the team.</param>
        public void Place(int number, double x, double y, string kind = "")
        {
#if FIRETEAM_BRIDGE
            Trace?.Place(this, number, x, y, kind ?? "");
#endif
        }

        /// <summary>Notes an event, such as "The gate falls", for a replay's timeline.</summary>
        public void Mark(string text)
        {
#if FIRETEAM_BRIDGE
            Trace?.Mark(text);
#endif
        }

        /// <summary>What an agent should do. Only an action with numbers allocates.</summary>
        /// <param name="agent">Its number. Agents count from 1.</param>
        /// <param name="sensors">The conditions, as 1 or 0, and then the numbers.</param>
        /// <param name="className">Its class. With one, the agent may have any number.</param>
        /// <exception cref="ArgumentException">The agent, class or a sensor is missing.</exception>
        public Decision Decide(int agent, double[] sensors, string className = null)
        {
            if (agent < 1 || agent > size && className == null)
                throw new ArgumentOutOfRangeException(
                    nameof(agent), $"there is no agent {agent}; agents count from 1 to {size}");
            CheckCount(sensors);
            int place = className != null ? PlaceOf(className) : Trees.Length > 1 ? agent - 1 : 0;
            if (Memory != null) sensors = Memory.Recall(agent, sensors);
            Node action = Trees[place].FindAction(sensors);
            Memory?.Remember(agent, action.Index);
            action.Fired++;
#if FIRETEAM_BRIDGE
            Trace?.Note(this, agent, place, action, sensors);
#endif
            return new Decision(action, sensors);
        }

        /// <summary>The same for readings that are floats, as Unity's and Godot's are.</summary>
        public Decision Decide(int agent, float[] sensors, string className = null)
        {
            CheckCount(sensors);
            lock (widened)
            {
                for (int at = 0; at < sensorCount; at++) widened[at] = sensors[at];
                return Decide(agent, widened, className);
            }
        }

        /// <summary>Forgets an agent that has died or left, for allies_doing.</summary>
        public void Remove(int agent)
        {
            Memory?.Forget(agent);
#if FIRETEAM_BRIDGE
            Trace?.Remove(this, agent);
#endif
        }

        /// <summary>Forgets every agent, for a new game with the same team.</summary>
        public void Clear() => Memory?.Clear();

        void CheckCount(Array sensors)
        {
            if (sensors.Length != sensorCount)
                throw new ArgumentException(
                    $"there are {sensorCount} sensors, not {sensors.Length}", nameof(sensors));
        }

        int PlaceOf(string className)
        {
            if (Trees.Length == 1 && classes.Length == 0) return 0;
            int place = Array.IndexOf(classes, className);
            if (place >= 0) return place;
            throw new ArgumentException(
                $"the team has no class '{className}'; " +
                "give a name from [[team.classes]], in lower case", nameof(className));
        }
    }
}
