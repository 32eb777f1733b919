import com.sun.management.OperatingSystemMXBean;
import java.io.FileReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.Instances;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.Remove;

/**
 * Runs one of Weka's classifiers with its defaults.
 *
 * <p>CLASS predict TRAIN.arff NEW.arff prints a probability for each new row.
 * CLASS time TRAIN.arff SUBSETS.txt prints the CPU seconds that one subset's validation takes.
 */
public class Oracle {
    public static void main(String[] args) throws Exception {
        Classifier classifier = Classifier.forName(args[0], null);
        Instances training = read(args[2]);
        if (args[1].equals("predict")) {
            classifier.buildClassifier(training);
            Instances rows = read(args[3]);
            for (int row = 0; row < rows.numInstances(); row++) {
                System.out.println(classifier.distributionForInstance(rows.instance(row))[1]);
            }
        } else {
            List<String> subsets = Files.readAllLines(Path.of(args[3]));
            validate(classifier, training, subsets, 3); // lets the JIT compiler finish
            System.out.println(validate(classifier, training, subsets, 8));
        }
    }

    static Instances read(String file) throws Exception {
        Instances rows = new Instances(new FileReader(file));
        rows.setClassIndex(rows.numAttributes() - 1);
        return rows;
    }

    /** Goes through all the subsets, again and again until the seconds have passed. */
    static double validate(Classifier classifier, Instances all, List<String> subsets, int seconds)
            throws Exception {
        OperatingSystemMXBean clock = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long start = clock.getProcessCpuTime(), count = 0;
        while (clock.getProcessCpuTime() - start < seconds * 1e9) {
            for (String subset : subsets) {
                Remove keep = new Remove();
                keep.setAttributeIndices(subset + ",last");
                keep.setInvertSelection(true);
                keep.setInputFormat(all);
                Instances rows = Filter.useFilter(all, keep);
                new Evaluation(rows).crossValidateModel(classifier, rows, 5, new Random(1));
                count++;
            }
        }
        return (clock.getProcessCpuTime() - start) / 1e9 / count;
    }
}
