// Encoding: text as bytes, which protocol models count and compare.
using Mvm;

namespace System.Text
{
    [Shape("Value")]
    public class Encoding
    {
        internal enum Form { Ascii, Utf8, Utf16, BigEndianUtf16 }

        readonly Form form;

        internal Encoding(Form form) { this.form = form; }

        public static Encoding ASCII => new ASCIIEncoding();
        public static Encoding UTF8 => new UTF8Encoding();
        public static Encoding Unicode => new UnicodeEncoding();
        public static Encoding BigEndianUnicode => new UnicodeEncoding(true, true);
        public static Encoding Default => UTF8;

        public int GetByteCount(string s) => GetBytes(s).Length;
        public byte[] GetBytes(char[] chars) => GetBytes(new string(chars));
        public byte[] GetBytes(string s) => Encode(form, s);
        public char[] GetChars(byte[] bytes) => GetString(bytes).ToCharArray();
        public string GetString(byte[] bytes) => Decode(form, bytes);

        public string GetString(byte[] bytes, int index, int count)
        {
            Errors.CheckRange(index, count, bytes.Length);
            return GetString(Arrays.Slice<byte>(bytes, index, count));
        }

        [Native("string.encode")] static extern byte[] Encode(Form form, string text);
        [Native("string.decode")] static extern string Decode(Form form, byte[] bytes);
    }

    public sealed class ASCIIEncoding : Encoding
    {
        public ASCIIEncoding() : base(Form.Ascii) { }
    }

    public sealed class UTF8Encoding : Encoding
    {
        public UTF8Encoding(bool encoderShouldEmitUTF8Identifier = false) : base(Form.Utf8) { }
    }

    public sealed class UnicodeEncoding : Encoding
    {
        public UnicodeEncoding() : base(Form.Utf16) { }
        public UnicodeEncoding(bool bigEndian, bool byteOrderMark) : base(bigEndian ? Form.BigEndianUtf16 : Form.Utf16) { }
    }
}
