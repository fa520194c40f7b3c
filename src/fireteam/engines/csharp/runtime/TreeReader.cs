#nullable disable

namespace Fireteam.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Makes trees from lists of words in prefix order, and checks their types.</summary>
    internal sealed class TreeReader
    {
        const int MaxDepth = 90;

        /// <summary>Each operator's signature and type, in the order of Operation.</summary>
        static readonly (string Signature, string Type)[] Operators =
        {
            ("if(condition, action, action)", "action"),
            ("not(condition)", "condition"),
            ("and(condition, condition)", "condition"),
            ("or(condition, condition)", "condition"),
            ("greater(number, number)", "condition"),
            ("smaller(number, number)", "condition"),
            ("add(number, number)", "number"),
            ("subtract(number, number)", "number"),
            ("multiply(number, number)", "number"),
            ("divide(number, number)", "number"),
            ("modulus(number, number)", "number"),
            ("power(number, number)", "number"),
            ("abs(number)", "number"),
            ("min(number, number)", "number"),
            ("max(number, number)", "number"),
        };

        readonly Dictionary<(string Type, string Name), (Operation, int, string[])> words =
            new Dictionary<(string, string), (Operation, int, string[])>();

        public TreeReader(Language language, Memory memory)
        {
            for (int index = 0; index < Operators.Length; index++)
                Declare(Operators[index].Type, Operators[index].Signature, (Operation)index);
            // The game's own words replace those, since one of them may be called "min".
            for (int index = 0; index < language.Actions.Length; index++)
                Declare("action", language.Actions[index], Operation.Act, index);
            foreach (var kind in language.Choices)
                foreach (string name in kind.Value) Declare(kind.Key, name, Operation.Choice);
            int at = 0;
            foreach (string name in language.Conditions)
                Declare("condition", name, Operation.Sense, at++);
            foreach (string name in language.Numbers)
                Declare("number", name, Operation.Sense, at++);
            if (memory == null) return;
            foreach (var (name, type) in memory.Words)
                words[(type, name)] = (Operation.Sense, at++, new string[0]);
        }

        public Node Read(Json tree)
        {
            if (tree.Kind != JsonKind.Array) throw new FireteamException("it should be a list");
            var entries = new Queue<Json>(tree.Items);
            Node root = ReadSubtree(entries, "action", 1);
            if (entries.Any()) throw new FireteamException("it goes on after its last action");
            return root;
        }

        void Declare(string type, string signature, Operation operation, int index = 0) =>
            words[(type, Language.NameOf(signature))] =
                (operation, index, Language.ArgumentsOf(signature));

        Node ReadSubtree(Queue<Json> entries, string type, int depth)
        {
            if (!entries.Any())
                throw new FireteamException($"it ends where a word of type '{type}' is due");
            if (depth > MaxDepth)
                throw new FireteamException($"it is over the limit of {MaxDepth} levels deep");
            Json entry = entries.Dequeue();
            if (entry.Kind == JsonKind.Number && type == "number")
                return new Node { Operation = Operation.Constant, Constant = entry.Number };
            if (entry.Kind != JsonKind.String ||
                !words.TryGetValue((type, entry.Text), out var word))
                throw new FireteamException($"the game has no {type} '{entry.Text ?? "?"}'");
            var (operation, index, arguments) = word;
            return new Node
            {
                Operation = operation,
                Name = entry.Text,
                Index = index,
                Children = Array.ConvertAll(arguments, due => ReadSubtree(entries, due, depth + 1)),
            };
        }
    }
}
