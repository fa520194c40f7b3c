#nullable disable

namespace Fireteam
{
    using System;
    using Fireteam.Internal;

    /// <summary>An action that a tree has chosen, with its arguments.</summary>
    public readonly struct Decision
    {
        readonly Node node;
        readonly double[] numbers;

        internal Decision(Node action, double[] sensors)
        {
            node = action;
            numbers = null;
            for (int at = 0; at < action.Children.Length; at++)
            {
                if (action.Children[at].Operation == Operation.Choice) continue;
                numbers ??= new double[action.Children.Length];
                numbers[at] = action.Children[at].Value(sensors);
            }
        }

        /// <summary>The action's name, such as "go". It is null in a default Decision.</summary>
        public string Action => node?.Name;

        /// <summary>An argument that is a choice, such as "home". The first is 0.</summary>
        public string Choice(int argument = 0) =>
            IsChoice(argument) ? node.Children[argument].Name : throw NotA("choice", argument);

        /// <summary>An argument that is a number. The first is 0.</summary>
        public double Number(int argument = 0) =>
            IsChoice(argument) ? throw NotA("number", argument) : numbers[argument];

        bool IsChoice(int argument) => node.Children[argument].Operation == Operation.Choice;

        Exception NotA(string kind, int argument) =>
            new ArgumentException($"argument {argument} of '{Action}' is not a {kind}");
    }
}
