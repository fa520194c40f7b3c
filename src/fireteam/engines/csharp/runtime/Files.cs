#nullable disable

namespace Fireteam.Internal
{
    using System;
    using System.IO;
    using System.Text;

    /// <summary>Reading and replacing whole files, with errors that name them.</summary>
    internal static class Files
    {
        const long MaxBytes = 20_000_000;
        // Windows replaces a file in several steps, during which the old one has this suffix.
        const string Previous = ".previous";

        public static T Read<T>(string path, Func<string, T> parse)
        {
            try
            {
                bool isAside = !File.Exists(path) && File.Exists(path + Previous);
                string source = isAside ? path + Previous : path;
                if (new FileInfo(source).Length > MaxBytes)
                    throw new FireteamException("the file is over the limit of 20 MB");
                return parse(File.ReadAllText(source));
            }
            catch (Exception error) when (error is FireteamException || IsRefusal(error))
            {
                throw new FireteamException($"{path}: {error.Message}");
            }
        }

        /// <summary>Writes beside the file, and replaces it once all is on the disk.</summary>
        public static void Write(string path, string text)
        {
            string partial = path + ".partial", previous = path + Previous;
            try
            {
                byte[] bytes = Encoding.UTF8.GetBytes(text);
                using (var file = new FileStream(partial, FileMode.Create, FileAccess.Write))
                {
                    file.Write(bytes, 0, bytes.Length);
                    file.Flush(flushToDisk: true);
                }
                // Given no name for the old file, a replacement that fails on Windows may lose it.
                bool isWindows = Path.DirectorySeparatorChar == '\\';
                if (File.Exists(path)) File.Replace(partial, path, isWindows ? previous : null);
                else File.Move(partial, path);
            }
            // A file that outgrows the system's limit gives an ArgumentException.
            catch (Exception error) when (IsRefusal(error) || error is ArgumentException)
            {
                if (!File.Exists(path)) TidyUp(() => File.Move(previous, path));
                TidyUp(() => File.Delete(partial));
                throw new FireteamException($"{path}: {error.Message}");
            }
            TidyUp(() => File.Delete(previous));
        }

        /// <summary>Takes a step whose failure loses nothing, and is not worth reporting.</summary>
        static void TidyUp(Action step)
        {
            try
            {
                step();
            }
            catch (Exception error) when (IsRefusal(error) || error is ArgumentException)
            {
            }
        }

        static bool IsRefusal(Exception error) =>
            error is IOException || error is UnauthorizedAccessException ||
            error is NotSupportedException;
    }
}
