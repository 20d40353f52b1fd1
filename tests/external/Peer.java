import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.security.SecureRandom;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.pqc.legacy.crypto.qtesla.QTESLAKeyGenerationParameters;
import org.bouncycastle.pqc.legacy.crypto.qtesla.QTESLAKeyPairGenerator;
import org.bouncycastle.pqc.legacy.crypto.qtesla.QTESLAPrivateKeyParameters;
import org.bouncycastle.pqc.legacy.crypto.qtesla.QTESLAPublicKeyParameters;
import org.bouncycastle.pqc.legacy.crypto.qtesla.QTESLASecurityCategory;
import org.bouncycastle.pqc.legacy.crypto.qtesla.QTESLASigner;
import org.bouncycastle.util.encoders.Hex;

/**
 * Bouncy Castle's qTESLA for the set named by the argument, one request a line, in hexadecimal:
 * "keygen" gives "PK,SK"; "sign,SK,M" gives a signature; "verify,PK,M,SIG" gives 01 or 00.
 */
public class Peer {
    public static void main(String[] arguments) throws IOException {
        int category = arguments[0].equals("p-I") ? QTESLASecurityCategory.PROVABLY_SECURE_I
                                                  : QTESLASecurityCategory.PROVABLY_SECURE_III;
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            System.out.println(answer(category, line.split(",", -1)));
        }
    }

    private static String answer(int category, String[] request) {
        QTESLASigner signer = new QTESLASigner();
        switch (request[0]) {
        case "keygen":
            return keygen(category);
        case "sign":
            signer.init(true, new QTESLAPrivateKeyParameters(category, Hex.decode(request[1])));
            return Hex.toHexString(signer.generateSignature(Hex.decode(request[2])));
        case "verify":
            signer.init(false, new QTESLAPublicKeyParameters(category, Hex.decode(request[1])));
            boolean valid = signer.verifySignature(Hex.decode(request[2]), Hex.decode(request[3]));
            return valid ? "01" : "00";
        default:
            throw new IllegalArgumentException("unknown request " + request[0]);
        }
    }

    private static String keygen(int category) {
        QTESLAKeyPairGenerator generator = new QTESLAKeyPairGenerator();
        generator.init(new QTESLAKeyGenerationParameters(category, new SecureRandom()));
        AsymmetricCipherKeyPair pair = generator.generateKeyPair();
        return Hex.toHexString(((QTESLAPublicKeyParameters)pair.getPublic()).getPublicData()) + ","
            + Hex.toHexString(((QTESLAPrivateKeyParameters)pair.getPrivate()).getSecret());
    }
}
