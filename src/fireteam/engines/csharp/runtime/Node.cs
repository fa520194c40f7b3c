#nullable disable

namespace Fireteam.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    internal enum Operation
    {
        If, Not, And, Or, Greater, Smaller, Add, Subtract, Multiply, Divide, Modulus, Power,
        Abs, Min, Max, Act, Choice, Sense, Constant,
    }

    /// <summary>A node of a tree, and what it means.</summary>
    internal sealed class Node
    {
        public Operation Operation;
        public string Name;
        /// <summary>The position of a sensor among the readings, or of an action.</summary>
        public int Index;
        public double Constant;
        public Node[] Children;
        /// <summary>How often this action has been chosen.</summary>
        public long Fired;

        /// <summary>The actions from here on, in the order of their branches.</summary>
        public IEnumerable<Node> Actions() =>
            Operation == Operation.If
                ? Children.Skip(1).SelectMany(child => child.Actions())
                : new[] { this };

        /// <summary>Follows the ifs from here to the action that they lead to.</summary>
        public Node FindAction(double[] sensors)
        {
            Node node = this;
            while (node.Operation == Operation.If)
                node = node.Children[node.Children[0].Value(sensors) != 0 ? 1 : 2];
            return node;
        }

        /// <summary>The value of a number, or of a condition as 1 or 0.</summary>
        public double Value(double[] sensors)
        {
            if (Operation == Operation.Constant) return Constant;
            if (Operation == Operation.Sense) return Finite(sensors[Index]);
            double left = Children[0].Value(sensors);
            double right = Children.Length > 1 ? Children[1].Value(sensors) : 0;
            return Finite(Operation switch
            {
                Operation.Not => left == 0 ? 1 : 0,
                Operation.And => left != 0 && right != 0 ? 1 : 0,
                Operation.Or => left != 0 || right != 0 ? 1 : 0,
                Operation.Greater => left > right ? 1 : 0,
                Operation.Smaller => left < right ? 1 : 0,
                Operation.Add => left + right,
                Operation.Subtract => left - right,
                Operation.Multiply => left * right,
                Operation.Divide => right == 0 ? 1 : left / right,
                Operation.Modulus => right == 0 ? 1 : left % right,
                Operation.Power => Math.Pow(Math.Abs(left), right),
                Operation.Abs => Math.Abs(left),
                Operation.Min => right < left ? right : left,
                Operation.Max => right > left ? right : left,
                _ => throw new InvalidOperationException($"'{Name}' has no value"),
            });
        }

        /// <summary>Values are finite: an overflow is the largest double, and NaN is 0.</summary>
        public static double Finite(double value) =>
            double.IsNaN(value) ? 0 : Math.Max(-double.MaxValue, Math.Min(value, double.MaxValue));
    }
}
