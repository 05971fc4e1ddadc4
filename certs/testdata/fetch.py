"""Prints the page at a URL, trusting one CA under strict X.509 rules."""
import ssl
import sys
from urllib import request

context = ssl.create_default_context(cafile=sys.argv[1])
context.verify_flags |= ssl.VERIFY_X509_STRICT
opener = request.build_opener(request.ProxyHandler({}), request.HTTPSHandler(context=context))
sys.stdout.buffer.write(opener.open(sys.argv[2]).read())
