// Encoding: text as bytes, which protocol models count and compare.
using Mvm;

namespace System.Text
{
    [Shape("Value")]
    public sealed class Encoding
    {
        enum Form { Ascii, Utf8, Utf16 }

        readonly Form form;

        Encoding(Form form) { this.form = form; }

        public static Encoding ASCII => new Encoding(Form.Ascii);
        public static Encoding UTF8 => new Encoding(Form.Utf8);
        public static Encoding Unicode => new Encoding(Form.Utf16);
        public static Encoding Default => UTF8;

        public int GetByteCount(string s) => GetBytes(s).Length;
        public byte[] GetBytes(char[] chars) => GetBytes(new string(chars));
        public byte[] GetBytes(string s) => Encode(form, s);
        public string GetString(byte[] bytes) => Decode(form, bytes);

        public string GetString(byte[] bytes, int index, int count)
        {
            Errors.CheckRange(index, count, bytes.Length);
            return GetString(Arrays.Slice<byte>(bytes, index, count));
        }

        [Native("string.encode")] static extern byte[] Encode(Form form, string text);
        [Native("string.decode")] static extern string Decode(Form form, byte[] bytes);
    }
}
