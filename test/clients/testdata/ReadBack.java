import com.github.luben.zstd.ZstdInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.*;
import org.apache.hadoop.mapred.*;

/**
 * Reads each directory's first part file as a Hadoop job would, in several splits where Hadoop can
 * split it. Prints its layout, its codec and a digest of its records as tab-separated lines.
 * A directory with "-text-" in its name holds text, and any other a SequenceFile.
 */
public class ReadBack {
  private static final int SPLITS = 7;

  public static void main(String[] dirs) throws Exception {
    JobConf job = new WithLibzstd();
    for (String dir : dirs) {
      try {
        Path file = FileSystem.getLocal(job).globStatus(new Path(dir, "part-00000*"))[0].getPath();
        System.out.println(dir + " " + describe(job, file));
      } catch (Exception | InternalError e) {
        System.out.println(dir + " " + e);
      }
    }
  }

  private static String describe(JobConf job, Path file) throws Exception {
    FileInputFormat.setInputPaths(job, file);
    if (file.getParent().getName().contains("-text-")) {
      var lines = new TextInputFormat();
      lines.configure(job);
      CompressionCodec codec = new CompressionCodecFactory(job).getCodec(file);
      return "text " + name(codec) + " " + digest(job, lines, false);
    }
    try (var header = new SequenceFile.Reader(job, SequenceFile.Reader.file(file))) {
      String layout = header.getCompressionType() + " " + name(header.getCompressionCodec());
      return layout + " " + digest(job, new SequenceFileInputFormat<>(), true);
    }
  }

  private static String name(CompressionCodec codec) {
    if (codec instanceof DeflateCodec) {
      return "DefaultCodec"; // by another name, under which it owns ".deflate"
    }
    return codec == null ? "none" : codec.getClass().getSimpleName();
  }

  private static <K, V> String digest(JobConf job, InputFormat<K, V> format, boolean withKeys)
      throws Exception {
    var digest = MessageDigest.getInstance("SHA-256");
    int records = 0;
    for (InputSplit split : format.getSplits(job, SPLITS)) {
      try (RecordReader<K, V> reader = format.getRecordReader(split, job, Reporter.NULL)) {
        K key = reader.createKey();
        V value = reader.createValue();
        for (; reader.next(key, value); records++) {
          if (withKeys) {
            digest.update(bytes(key));
            digest.update((byte) '\t');
          }
          digest.update(bytes(value));
          digest.update((byte) '\n');
        }
      }
    }
    return "records=" + records + " sha256=" + HexFormat.of().formatHex(digest.digest());
  }

  private static byte[] bytes(Object writable) {
    return writable instanceof Text text
        ? text.copyBytes()
        : writable.toString().getBytes(StandardCharsets.UTF_8);
  }

  /**
   * Hadoop's Zstandard codec calls libzstd through libhadoop, which is not on Maven Central. This
   * puts one that calls libzstd through zstd-jni in its place, under Hadoop's own file readers.
   */
  static class WithLibzstd extends JobConf {
    WithLibzstd() {
      set("io.compression.codecs", ZStandardCodec.class.getName());
    }

    @Override
    public Class<?> getClassByName(String name) throws ClassNotFoundException {
      boolean zstd =
          name.equals("org.apache.hadoop.io.compress.ZStandardCodec")
              || name.equals(ZStandardCodec.class.getName());
      return zstd ? ZStandardCodec.class : super.getClassByName(name);
    }
  }

  static class ZStandardCodec extends DefaultCodec {
    @Override
    public String getDefaultExtension() {
      return ".zst";
    }

    @Override
    public CompressionInputStream createInputStream(InputStream compressed, Decompressor unused)
        throws IOException {
      return new CompressionInputStream(compressed) {
        private InputStream plain = new ZstdInputStream(in);

        @Override
        public int read() throws IOException {
          return plain.read();
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
          return plain.read(buffer, offset, length);
        }

        // A SequenceFile refills one memory buffer, which closing leaves usable.
        @Override
        public void resetState() throws IOException {
          plain.close();
          plain = new ZstdInputStream(in);
        }
      };
    }
  }
}
