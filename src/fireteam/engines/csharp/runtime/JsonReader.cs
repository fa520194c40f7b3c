#nullable disable

namespace Fireteam.Internal
{
    using System.Globalization;
    using System.Linq;
    using System.Text;

    /// <summary>Parses JSON. Numbers are read alike in every culture.</summary>
    internal sealed class JsonReader
    {
        const int MaxDepth = 32;
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        readonly string text;
        int at;

        JsonReader(string text) => this.text = text;

        public static Json Parse(string text)
        {
            var reader = new JsonReader(text);
            reader.Take("\uFEFF"); // Some editors begin with a byte order mark.
            Json value = reader.ReadValue(0);
            reader.Take("");
            reader.Require(reader.at == text.Length);
            return value;
        }

        Json ReadValue(int depth)
        {
            if (Take("null")) return new Json();
            if (Take("true")) return new Json { Kind = JsonKind.Boolean, Text = "true" };
            if (Take("false")) return new Json { Kind = JsonKind.Boolean, Text = "false" };
            if (Take("\"")) return new Json { Kind = JsonKind.String, Text = ReadString() };
            if (Take("[")) return ReadItems(JsonKind.Array, "]", depth);
            if (Take("{")) return ReadItems(JsonKind.Object, "}", depth);
            return ReadNumber();
        }

        Json ReadItems(JsonKind kind, string close, int depth)
        {
            Require(depth < MaxDepth);
            var value = new Json { Kind = kind };
            if (Take(close)) return value;
            do
            {
                string key = null;
                if (kind == JsonKind.Object)
                {
                    Require(Take("\""));
                    key = ReadString();
                    Require(Take(":"));
                }
                Json item = ReadValue(depth + 1);
                item.Key = key;
                value.Items.Add(item);
            } while (Take(","));
            Require(Take(close));
            return value;
        }

        Json ReadNumber()
        {
            int start = at;
            while (at < text.Length && "+-.0123456789eE".IndexOf(text[at]) >= 0) at++;
            string digits = text.Substring(start, at - start);
            Require(double.TryParse(digits, NumberStyles.Float, Invariant, out double number));
            Require(!double.IsInfinity(number));
            return new Json { Kind = JsonKind.Number, Text = digits, Number = number };
        }

        /// <summary>Reads a string whose opening quote has been taken.</summary>
        string ReadString()
        {
            var result = new StringBuilder();
            for (char letter = Next(); letter != '"'; letter = Next())
                result.Append(letter == '\\' ? ReadEscape() : letter);
            return result.ToString();
        }

        char ReadEscape()
        {
            char letter = Next();
            int known = "\"\\/bfnrt".IndexOf(letter);
            if (known >= 0) return "\"\\/\b\f\n\r\t"[known];
            Require(letter == 'u');
            string digits = new string(new[] { Next(), Next(), Next(), Next() });
            Require(int.TryParse(digits, NumberStyles.AllowHexSpecifier, Invariant, out int code));
            return (char)code;
        }

        char Next()
        {
            Require(at < text.Length && text[at] != '\n');
            return text[at++];
        }

        /// <summary>Skips blanks, and then the word if that is next.</summary>
        bool Take(string word)
        {
            while (at < text.Length && " \t\r\n".IndexOf(text[at]) >= 0) at++;
            if (string.CompareOrdinal(text, at, word, 0, word.Length) != 0) return false;
            at += word.Length;
            return true;
        }

        void Require(bool sound)
        {
            if (sound) return;
            int line = 1 + text.Take(at).Count(letter => letter == '\n');
            throw new FireteamException(
                $"line {line}: this is not JSON, or it is damaged or cut off");
        }
    }
}
