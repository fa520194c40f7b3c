#nullable disable

namespace Fireteam.Internal
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using System.Text;

    internal enum JsonKind { Null, Boolean, Number, String, Array, Object }

    /// <summary>A JSON value. Unity's class library has no JSON of its own.</summary>
    internal sealed class Json
    {
        public JsonKind Kind;
        /// <summary>Its key, if it is in an object.</summary>
        public string Key;
        /// <summary>A string, or a number or boolean as it was written.</summary>
        public string Text;
        /// <summary>NaN unless it is a number, so that it fails every check of a range.</summary>
        public double Number = double.NaN;
        public readonly List<Json> Items = new List<Json>();

        /// <summary>An object's member. One that is missing reads as null.</summary>
        public Json this[string key] => Items.Find(item => item.Key == key) ?? new Json();

        /// <summary>Refuses a file that a later release wrote, before it is misread.</summary>
        public void CheckFormat(int supported)
        {
            if (this["format"].Number > supported)
                throw new FireteamException(
                    $"this is format {this["format"].Text}, and this runtime reads up to format " +
                    $"{supported}; take the runtime of a later fireteam");
        }

        /// <summary>Writes dictionaries, lists, strings and finite numbers on one line.</summary>
        public static string Write(object value)
        {
            switch (value)
            {
                case null: return "null";
                case bool truth: return truth ? "true" : "false";
                case string text: return Quote(text);
                // Seventeen digits are enough to give the same double back.
                case double number: return number.ToString("G17", CultureInfo.InvariantCulture);
                case IDictionary members:
                    var pairs = members.Keys.Cast<string>()
                        .Select(key => Quote(key) + ":" + Write(members[key]));
                    return "{" + string.Join(",", pairs) + "}";
                case IEnumerable items:
                    return "[" + string.Join(",", items.Cast<object>().Select(Write)) + "]";
                default: return Convert.ToString(value, CultureInfo.InvariantCulture);
            }
        }

        static string Quote(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (char letter in text)
            {
                if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\')
                    quoted.Append("\\u").Append(((int)letter).ToString("x4"));
                else quoted.Append(letter);
            }
            return quoted.Append('"').ToString();
        }
    }
}
