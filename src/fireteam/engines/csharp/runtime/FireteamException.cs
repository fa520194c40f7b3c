namespace Fireteam
{
    using System;

    /// <summary>A team, a saved learner or a name cannot be used. The message says why.</summary>
    public sealed class FireteamException : Exception
    {
        public FireteamException(string message) : base(message) { }
    }
}
