import collections
import io

import pandas as pd


def cells(table):
    return [[str(name) for name in table.columns], table.values.tolist()]


table = pd.DataFrame({'b': [1., np.nan, 3.], 'a': [4., 5., 6.]})
named = pd.DataFrame(np.arange(6.).reshape(3, 2), index=list('xyz'), columns=['q', 'p'])
table.to_csv('table.csv')
matrix = table.as_matrix()
matrix[0, 0] += 0
longer = table.append(table.ix[0], ignore_index=True)
mixed = named.append(table)
row = named.append({'q': 1, 'p': 2, 'z': 3, 'c': 4}, ignore_index=True)
edited = named.copy()
edited.ix[0, 1] = 9
names = []
names.append('kept')
show(cells(table), cells(pd.DataFrame(collections.OrderedDict([('b', [1]), ('a', [2])]))),
     matrix, table.as_matrix(['b']), cells(longer), cells(mixed), cells(row), cells(edited), names,
     cells(table.ix[0:1]), cells(named.ix[0:1]), cells(named.ix[1:, 'p':]), named.ix['y', 1],
     table.ix[:, 'a'].tolist(), cells(table.ix[:, :1]), named.get_value('x', 'p'),
     pd.rolling_mean(table['a'], 2).tolist(), pd.rolling_std(np.arange(3.), 2),
     pd.rolling_sum(table['a'], 2, min_periods=1).tolist(),
     cells(pd.DataFrame.from_csv('table.csv')), [name for name, _ in named.iteritems()],
     cells(table.drop('a', 1)), cells(pd.concat([named, named], 1)),
     cells(pd.read_csv(io.StringIO('a;b\n1;2'), ';')),
     cells(pd.read_csv(io.StringIO('a  b\n1 2'), delim_whitespace=True)),
     cells(pd.read_csv(io.StringIO('a,b\n1,2\n1,2,3'), error_bad_lines=False)),
     str(pd.get_dummies(['u', 'v']).values.dtype), cells(named.applymap(abs)),
     pd.Series(['a1.']).str.replace('[0-9]', '').str.replace('.', '!').tolist(),
     cells(table.fillna(method='ffill')), cells(table.fillna(method='bfill', limit=1)))
