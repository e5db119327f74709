import cgi
import configparser
import io
import threading
import unittest
from xml.etree import ElementTree

root = ElementTree.fromstring('<a><b/><c/></a>')
parser = configparser.ConfigParser()
parser.readfp(io.StringIO('[a]\nb = 1'))


class Case(unittest.TestCase):
    def runTest(self):
        self.assertEquals(1, 1)
        self.assertNotEquals(1, 2)
        self.assertAlmostEquals(1, 1)
        self.assertRegexpMatches('a', 'a')
        self.assertRaisesRegexp(ValueError, 'a', int, 'a')
        self.assert_(True)

    def only_on_python_2(self):
        self.assertItemsEqual([1], [1])


Case().runTest()
show(cgi.escape('<"'), cgi.escape('<"', True), threading.Thread().isAlive(), parser['a']['b'],
     [each.tag for each in root.getiterator()], [each.tag for each in root.getchildren()])
