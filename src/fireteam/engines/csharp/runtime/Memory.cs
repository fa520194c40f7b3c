#nullable disable

namespace Fireteam.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>What a team remembers of each agent's last decision.</summary>
    /// <remarks>Trees read it as further sensors, which come after the game's own.</remarks>
    internal sealed class Memory
    {
        /// <summary>The name and type of each of those sensors.</summary>
        public readonly (string Name, string Type)[] Words;

        readonly Dictionary<int, (int Action, double Times)> last =
            new Dictionary<int, (int, double)>();
        /// <summary>For each action, how many agents last chose it.</summary>
        readonly int[] doing;
        readonly double[] readings;

        public Memory(Language language)
        {
            string[] actions = Array.ConvertAll(language.Actions, Language.NameOf);
            Words = actions.Select(action => ($"doing({action})", "condition"))
                .Append(("doing_for", "number"))
                .Concat(actions.Select(action => ($"allies_doing({action})", "number")))
                .ToArray();
            doing = new int[actions.Length];
            int sensors = language.Conditions.Length + language.Numbers.Length;
            readings = new double[sensors + Words.Length];
        }

        /// <summary>The game's readings, followed by the memory's for this agent.</summary>
        public double[] Recall(int agent, double[] sensors)
        {
            var (own, times) = LastOf(agent);
            int first = sensors.Length, middle = first + doing.Length;
            sensors.CopyTo(readings, 0);
            for (int action = 0; action < doing.Length; action++)
            {
                readings[first + action] = action == own ? 1 : 0;
                readings[middle + 1 + action] = doing[action] - readings[first + action];
            }
            readings[middle] = times;
            return readings;
        }

        public void Remember(int agent, int action)
        {
            var (own, times) = LastOf(agent);
            if (own >= 0) doing[own]--;
            doing[action]++;
            last[agent] = (action, action == own ? times + 1 : 1);
        }

        public void Forget(int agent)
        {
            if (last.TryGetValue(agent, out var known)) doing[known.Action]--;
            last.Remove(agent);
        }

        public void Clear()
        {
            last.Clear();
            Array.Clear(doing, 0, doing.Length);
        }

        (int Action, double Times) LastOf(int agent) =>
            last.TryGetValue(agent, out var known) ? known : (-1, 0);
    }
}
