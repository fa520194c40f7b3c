#nullable disable

namespace Fireteam
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>The words that a game's trees may use: the same as in game.toml.</summary>
    public sealed class Language
    {
        internal readonly string[] Actions, Conditions, Numbers;
        internal readonly Dictionary<string, string[]> Choices;
        internal readonly int TeamSize;

        /// <param name="actions">Such as "wait", "go(place)" and "back_off(number)".</param>
        /// <param name="choices">Each kind with its names, such as "place(home, away)".</param>
        /// <param name="conditions">The sensors that are true or false.</param>
        /// <param name="numbers">The sensors that are numbers.</param>
        /// <param name="teamSize">How many agents there are, or 0 if that varies.</param>
        public Language(
            IEnumerable<string> actions,
            IEnumerable<string> choices = null,
            IEnumerable<string> conditions = null,
            IEnumerable<string> numbers = null,
            int teamSize = 0)
        {
            Actions = actions.ToArray();
            Choices = (choices ?? new string[0]).ToDictionary(NameOf, ArgumentsOf);
            Conditions = conditions?.ToArray() ?? new string[0];
            Numbers = numbers?.ToArray() ?? new string[0];
            TeamSize = teamSize;
        }

        internal static string NameOf(string signature) => WordsOf(signature)[0];

        internal static string[] ArgumentsOf(string signature) =>
            WordsOf(signature).Skip(1).ToArray();

        static string[] WordsOf(string signature) =>
            signature.Split("(), ".ToCharArray(), StringSplitOptions.RemoveEmptyEntries);
    }
}
